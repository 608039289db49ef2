package dev.latchkey.demo;

import static dev.latchkey.demo.HttpTestSupport.assertProblem;
import static dev.latchkey.demo.HttpTestSupport.countCreatedResponses;
import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.hasSize;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.ValidatableResponse;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class FlashSaleTest {
  @Inject LockManager lockManager;

  private static ValidatableResponse postVoucher(Object body) {
    return given().contentType("application/json").body(body).post("/vouchers").then();
  }

  static int createVoucher(int stock, int beginsInHours, int endsInHours) {
    Instant now = Instant.now();
    return postVoucher(
            Map.of(
                "stock",
                stock,
                "beginsAt",
                now.plus(ofHours(beginsInHours)).toString(),
                "endsAt",
                now.plus(ofHours(endsInHours)).toString()))
        .statusCode(201)
        .extract()
        .path("id");
  }

  private static ValidatableResponse placeOrder(int voucherId, String userId) {
    return given().header("X-User-Id", userId).post("/vouchers/{id}/orders", voucherId).then();
  }

  private static void assertStock(int voucherId, int expectedStock, int expectedOrderCount) {
    get("/vouchers/{id}", voucherId).then().body("stock", equalTo(expectedStock));
    get("/vouchers/{id}/orders", voucherId).then().body("", hasSize(expectedOrderCount));
  }

  @Test
  void decrementsStockAndListsOrder() {
    int voucherId = createVoucher(3, -1, 1);

    placeOrder(voucherId, "<o'brien> {0}")
        .statusCode(201)
        .body("voucherId", equalTo(voucherId), "userId", equalTo("<o'brien> {0}"));

    assertStock(voucherId, 2, 1);
    get("/vouchers").then().body("id", hasItem(voucherId));
  }

  @Test
  void returnsDistinctProblemTypePerRejectionAndKeepsStock() {
    int futureVoucherId = createVoucher(1, 1, 2);
    int endedVoucherId = createVoucher(1, -2, -1);
    int activeVoucherId = createVoucher(1, -1, 1);

    assertProblem(placeOrder(futureVoucherId, "u1"), 409, "not-started");
    assertProblem(placeOrder(endedVoucherId, "u1"), 410, "ended");
    try (LockHandle firstRequest = lockManager.acquire(LockRequest.of("order:u1"))) {
      assertProblem(
          placeOrder(activeVoucherId, "u1").header("Retry-After", "1"), 409, "in-progress");
    }
    placeOrder(activeVoucherId, "u1").statusCode(201);
    assertProblem(placeOrder(activeVoucherId, "u1"), 409, "already-bought");
    assertProblem(placeOrder(activeVoucherId, "u2"), 409, "sold-out");

    assertStock(futureVoucherId, 1, 0);
    assertStock(endedVoucherId, 1, 0);
    assertStock(activeVoucherId, 0, 1);
  }

  @Test
  void createsOneOrderPerUserUnderConcurrentRequests() {
    int voucherId = createVoucher(100, -1, 1);

    assertThat(countCreatedResponses(160, i -> placeOrder(voucherId, "user" + i / 8)))
        .isEqualTo(20);

    assertStock(voucherId, 80, 20);
  }

  @Test
  void doesNotOversellUnderConcurrentRequests() {
    int voucherId = createVoucher(10, -1, 1);

    assertThat(countCreatedResponses(80, i -> placeOrder(voucherId, "user" + i))).isEqualTo(10);

    assertStock(voucherId, 0, 10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"stock":1,"beginsAt":"2030-01-01T00:00:00Z"} | endsAt is missing
          {"stock":-1} | stock must be 0 or more
          {"stock":1.5} | stock has a value of the wrong
          {"stock":99999999999} | stock has a value of the wrong
          {"stock":1,"beginsAt":"2030-01-01T00:00:00"} | beginsAt must be an ISO instant with a zone
          {"stock":1,"beginsAt":1893456000} | beginsAt must be an ISO instant
          {"stock":1,"beginsAt":"2031-01-01T00:00Z","endsAt":"2030-01-01T00:00Z"} | endsAt must be after
          {"stock":1,"stock":2} | well-formed
          {"stock": | well-formed
          [] | well-formed
          null | The body is missing
          """)
  void rejectsInvalidVoucherWithCauseInDetail(String body, String expectedDetail) {
    assertProblem(
        postVoucher(body).body("detail", containsString(expectedDetail)), 400, "bad-input");
  }

  @Test
  void convertsZoneOffsetToUtc() {
    postVoucher(
            "{\"stock\":\"2\",\"beginsAt\":\"2030-01-01"
                + " 02:00+02:00\",\"endsAt\":\"2031-01-01t00:00:00z\"}")
        .statusCode(201)
        .body("beginsAt", equalTo("2030-01-01T00:00:00Z"));
  }

  @Test
  void rejectsInvalidUserIdHeaderAndUnknownVoucher() {
    int voucherId = createVoucher(1, -1, 1);

    assertProblem(given().post("/vouchers/{id}/orders", voucherId).then(), 400, "bad-input");
    assertProblem(
        given().header("X-User-Id", "a", "b").post("/vouchers/{id}/orders", voucherId).then(),
        400,
        "bad-input");
    assertProblem(placeOrder(voucherId, " "), 400, "bad-input");
    assertProblem(placeOrder(voucherId, "x".repeat(2_000)), 400, "bad-input");
    assertProblem(placeOrder(987_654, "u1"), 404, "not-found");
    assertProblem(get("/vouchers/987654/orders").then(), 404, "not-found");
    get("/vouchers/abc").then().statusCode(404).contentType("application/problem+json");
  }

  @Test
  void disablesExperimentalRoutesByDefault() {
    given().contentType("application/json").body("{}").post("/tour").then().statusCode(404);
    given()
        .header("X-User-Id", "u1")
        .post("/vouchers/{id}/unlocked-orders", createVoucher(1, -1, 1))
        .then()
        .statusCode(404);
  }
}
