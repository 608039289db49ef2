package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The cost of the registry, and recoveries with many nodes or locks. */
// Two of these tests saturate a core each.
@Execution(ExecutionMode.SAME_THREAD)
class RecoveryScaleTest extends RecoveryTestBase {
  /** These loads can stall one JVM for longer than the default timeout. */
  private static final String LONG_TIMEOUT = "redis.timeout=5s";

  private final RedisServer redis = startServer();

  @Test
  @Tag("runs-alone")
  void keepsLocksOf200NodesThroughRestart() {
    LockManager rival = managers.connectManager(redis.getAddress());
    List<RedisLockManager> nodes = new ArrayList<>();
    while (nodes.size() < 200) {
      // In groups, since 200 concurrent connects would saturate a small machine.
      List<RedisLockManager> group =
          Stream.generate(() -> managers.openManager(redis.getAddress(), LONG_TIMEOUT))
              .limit(10)
              .toList();
      runConcurrently(
          group.size(),
          index -> group.get(index).run(KEY.shared().waitFor(ofSeconds(30)), () -> {}));
      nodes.addAll(group);
    }
    awaitConfirmation();
    List<LockHandle> handles =
        acquireAll(IntStream.range(0, nodes.size()).mapToObj(i -> startAcquire(nodes.get(i), i)));

    assertSurviveRestart(handles, rival);
  }

  @Test
  void keeps20000LocksThroughRestart() {
    LockManager holder = managers.connectManager(redis.getAddress(), LONG_TIMEOUT);
    LockManager rival = managers.connectManager(redis.getAddress());
    List<LockHandle> handles =
        acquireAll(IntStream.range(0, 20_000).mapToObj(i -> startAcquire(holder, i)));
    awaitConfirmation();

    assertSurviveRestart(handles, rival);
  }

  @Test
  void sendsAboutOneCommandPerSecondWhenIdle() throws IOException {
    managers.connectManager(redis.getAddress());
    awaitConfirmation();
    try (Socket monitor = new Socket(InetAddress.getLoopbackAddress(), redis.getPort())) {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(monitor.getInputStream(), UTF_8));
      long startNanos = System.nanoTime();
      monitor.getOutputStream().write("MONITOR\r\n".getBytes(UTF_8));
      assertThat(lines.readLine()).isEqualTo("+OK");

      sleep(ofSeconds(6));

      monitor.getOutputStream().write("QUIT\r\n".getBytes(UTF_8));
      List<String> commands =
          lines.lines().filter(line -> line.matches("\\+[\\d.]+ \\[\\d+ (?!lua]).*")).toList();
      long elapsedSeconds = measureElapsed(startNanos).toSeconds();
      // Redisson also pings each of the two connections once per lock.redis.timeout.
      assertThat(commands).hasSizeLessThan((int) (2.5 * elapsedSeconds));
      assertThat(commands)
          .filteredOn(command -> !command.endsWith("\"PING\""))
          .hasSizeBetween(3, (int) elapsedSeconds + 2);
    }
  }

  @Test
  void leavesNoRegistryKeysAfterAllNodesClose() {
    List<RedisLockManager> nodes =
        Stream.generate(() -> managers.connectManager(redis.getAddress())).limit(3).toList();
    awaitConfirmation();
    redis.restartEmpty();
    nodes.forEach(node -> assertEarlyGrant(node, "k"));

    nodes.forEach(RedisLockManager::close);

    assertThat(redis.sendCommand("KEYS", "*")).isEqualTo(List.of("lock:\u0001store"));
  }

  private void assertSurviveRestart(List<LockHandle> handles, LockManager rival) {
    long faultNanos = System.nanoTime();

    redis.restartEmpty();

    rival.acquire(LockRequest.of("free").waitFor(ofSeconds(60))).close();
    assertThat(measureElapsed(faultNanos)).isLessThan(DEFAULT_GRACE.minusSeconds(2));
    assertThat(redis.listKeys().stream().filter(key -> key.startsWith("lock:held")).count())
        .as("reclaimed keys")
        .isEqualTo(handles.size());
    assertThat(handles.stream().filter(handle -> !handle.isHeld()).count())
        .as("lost locks")
        .isZero();
    assertThat(isKeyFree(rival, "held" + (handles.size() - 1))).isFalse();
    int sliceSize = handles.size() / 100;
    runConcurrently(
        100,
        index ->
            handles.subList(index * sliceSize, (index + 1) * sliceSize).forEach(LockHandle::close));
  }

  private static CompletableFuture<LockHandle> startAcquire(LockManager manager, int index) {
    return manager
        .acquireAsync(LockRequest.of("held" + index).waitFor(ofSeconds(90)))
        .toCompletableFuture();
  }

  private static List<LockHandle> acquireAll(Stream<CompletableFuture<LockHandle>> requests) {
    return requests.toList().stream().map(CompletableFuture::join).toList();
  }
}
