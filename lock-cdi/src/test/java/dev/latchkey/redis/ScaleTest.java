package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ChildProcess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts Redis's commands, which unlike seconds do not depend on the machine's load. */
class ScaleTest extends SingleServerTestBase {
  private final LockManager manager =
      managers.connectManager(redis.getAddress(), "redis.timeout=20s");

  private long countCommands(Runnable action) {
    long initialCount = redis.readInfoField("total_commands_processed");
    action.run();
    return redis.readInfoField("total_commands_processed") - initialCount;
  }

  @Test
  void commandCountIsLinearInKeyCount() {
    IntConsumer lockKeys =
        count ->
            manager
                .acquire(LockRequest.of(IntStream.range(0, count).mapToObj(i -> "k" + i).toList()))
                .close();

    long baselineCount = countCommands(() -> lockKeys.accept(1_000));

    assertThat(countCommands(() -> lockKeys.accept(10_000))).isLessThan(11 * baselineCount);
  }

  @Test
  void rejectsRequestAboveEachLimitQuicklyInSmallHeap() throws InterruptedException {
    int keyCount = Integer.getInteger("awaited.keys", 2_000);
    List<LockHandle> holders =
        IntStream.range(0, keyCount)
            .mapToObj(i -> manager.acquireAsync(LockRequest.of("k" + i)).toCompletableFuture())
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    try (ChildProcess child =
        ChildProcess.startJava(
            List.of(
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                LimitsProgram.class.getName(),
                redis.getAddress(),
                "" + keyCount),
            Map.of())) {
      child.awaitOutput("waiters refused");
      ManagerFixture.sleep(ofSeconds(2));
      assertThat(holders).allMatch(LockHandle::isHeld);

      ManagerFixture.runConcurrently(
          100,
          sliceIndex ->
              holders
                  .subList(sliceIndex * keyCount / 100, (sliceIndex + 1) * keyCount / 100)
                  .forEach(LockHandle::close));

      assertThat(child.awaitExit()).as(child.getOutput()).isZero();
    }
  }
}
