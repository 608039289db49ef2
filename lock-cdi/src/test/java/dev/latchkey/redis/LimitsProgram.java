package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Tests each limit at its value and one above, in a separate JVM. Throws if an assertion fails. */
final class LimitsProgram {

  private LimitsProgram() {}

  public static void main(String[] arguments) {
    try (ManagerFixture managers = new ManagerFixture()) {

      LockManager manager = managers.connectManager(arguments[0]);

      List<String> maxLengthKeys =
          IntStream.rangeClosed(0, 10_000).mapToObj(i -> "%01024d".formatted(i)).toList();
      manager
          .acquire(LockRequest.of(maxLengthKeys.subList(0, 10_000)).waitFor(ofSeconds(60)))
          .close();
      assertRejected(
          "1,025 bytes",
          "1024",
          () -> manager.acquire(LockRequest.of(maxLengthKeys.getFirst() + "0")));
      assertRejected("10,001 keys", "10000", () -> manager.acquire(LockRequest.of(maxLengthKeys)));

      // Another process holds these keys.
      int keyCount = Integer.parseInt(arguments[1]);
      List<CompletableFuture<Void>> waiters =
          IntStream.range(0, 100_000)
              .mapToObj(i -> "k" + i % keyCount)
              .map(
                  key ->
                      manager
                          .acquireAsync(LockRequest.of(key).waitForever())
                          .thenAccept(LockHandle::close)
                          .toCompletableFuture())
              .toList();
      assertRejected(
          "100,001 waiters", "100000 waiters", () -> manager.acquire(LockRequest.of("extra")));

      waiters.forEach(CompletableFuture::join);
    }
  }

  private static void assertRejected(String description, String expectedMessage, Runnable request) {
    long startNanos = System.nanoTime();
    Throwable thrown = catchThrowable(request::run);
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    assertThat(thrown).hasMessageContaining(expectedMessage);
    assertThat(elapsed).isLessThan(ofSeconds(2));
    System.out.println(description + " refused in " + elapsed);
  }
}
