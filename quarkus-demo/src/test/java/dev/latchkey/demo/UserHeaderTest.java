package dev.latchkey.demo;

import static io.restassured.RestAssured.get;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class UserHeaderTest {
  @Inject LockManager lockManager;

  /** Uses a raw socket, because HTTP clients replace or reject non-ASCII header bytes. */
  private static String placeOrder(int voucherId, byte[] userId) throws IOException {
    String request =
        "POST /vouchers/%d/orders HTTP/1.0\r\nX-User-Id: %s\r\nContent-Length: 0\r\n\r\n"
            .formatted(voucherId, new String(userId, ISO_8859_1));
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), RestAssured.port)) {
      socket.setSoTimeout(30_000);
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void normalizesUserIdToOneLockKeyAndOneRow() throws IOException {
    int voucherId = FlashSaleTest.createVoucher(5, -1, 1);
    String userId = "Zoë 张三 🔑";
    byte[] decomposed = "Zoe\u0308 张三 🔑".getBytes(UTF_8);

    try (LockHandle firstRequest = lockManager.acquire(LockRequest.of("order:" + userId))) {
      assertThat(placeOrder(voucherId, decomposed)).contains("urn:shop:in-progress");
    }
    assertThat(placeOrder(voucherId, userId.getBytes(UTF_8))).startsWith("HTTP/1.0 201");
    assertThat(placeOrder(voucherId, decomposed)).contains("urn:shop:already-bought");

    get("/vouchers/{id}/orders", voucherId).then().body("userId", contains(userId));
  }

  @Test
  void rejectsUserIdThatIsNotPrintableUtf8() throws IOException {
    int voucherId = FlashSaleTest.createVoucher(5, -1, 1);

    assertThat(placeOrder(voucherId, "Zoë".getBytes(ISO_8859_1)))
        .startsWith("HTTP/1.0 400")
        .contains("X-User-Id must be UTF-8");
    assertThat(placeOrder(voucherId, "a\u0085b".getBytes(UTF_8)))
        .startsWith("HTTP/1.0 400")
        .contains("printable");
  }
}
