package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes of the released version, which do not register, beside current ones through a restart. */
class UpgradeRecoveryTest extends RecoveryTestBase {
  private static final LockRequest JOB = LockRequest.of("job").holdAtLeast(ofMinutes(5));

  @AutoClose private static URLClassLoader releasedClasses;

  @BeforeAll
  static void buildReleasedVersion(@TempDir Path directory) throws Exception {
    releasedClasses = ReleasedNode.buildReleasedClasses(directory);
  }

  @Test
  void honoursReleasedLocksBeforeAndAfterRestart() throws Exception {
    RedisServer redis = startDurableServer();
    LockManager released = connectReleasedNode(redis.getAddress(), DEFAULT_GRACE).getManager();
    HeldLocks locks = new HeldLocks(released, false);
    LockManager current = openNewNode(redis.getAddress());
    assertEarlyGrant(current, "free");
    locks.assertHeld(current);
    awaitConfirmation();
    long faultNanos = System.nanoTime();

    redis.restart();

    assertFullGrace(current, faultNanos, DEFAULT_GRACE);
    // The released node may count its own grace from a later time.
    released.acquire(LockRequest.of("free").waitFor(ofSeconds(30))).close();
    locks.assertHeld(current);
    locks.assertReleasable(current);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void waitsFullGraceForPartitionedReleasedHolder(boolean rivalStartsAfterRestart)
      throws Exception {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockManager released = connectReleasedNode(proxy.getAddress(), SHORT_GRACE).getManager();
    RedisLockManager rival = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    LockHandle first = released.acquire(KEY);
    awaitConfirmation();
    if (rivalStartsAfterRestart) {
      rival.close();
    }
    proxy.partition();
    long faultNanos = System.nanoTime();

    redis.restartEmpty();

    if (rivalStartsAfterRestart) {
      rival = openNewNode(redis.getAddress(), SHORT_GRACE_SETTING);
    }
    CompletableFuture<LockHandle> next = startRival(rival, first);
    assertFullGrace(rival, faultNanos, SHORT_GRACE);
    next.join().close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void excludesReleasedRivalFromCurrentHolder(boolean isHolderPartitioned) throws Exception {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockManager released = connectReleasedNode(redis.getAddress(), SHORT_GRACE).getManager();
    LockHandle first =
        managers.connectManager(proxy.getAddress(), SHORT_GRACE_SETTING).acquire(KEY);
    awaitConfirmation();
    if (isHolderPartitioned) {
      proxy.partition();
    }

    redis.restartEmpty();

    CompletableFuture<LockHandle> next = startRival(released, first);
    if (isHolderPartitioned) {
      next.join().close();
    } else {
      released.acquire(LockRequest.of("free").waitFor(ofSeconds(30))).close();
      // A released node can refuse a call with wait 0 just after its first grant.
      sleep(ofSeconds(1));
      assertExcludesUntilRelease(first, released, next);
    }
  }

  @Test
  void endsEarlyAndHonoursReleasedJobOnceReleasedNodeHasLeft() throws Exception {
    RedisServer redis = startDurableServer();
    Duration grace = ofSeconds(10);
    LockManager current;
    try (ReleasedNode released = connectReleasedNode(redis.getAddress(), grace)) {
      current = managers.connectManager(redis.getAddress(), "redis.restart-grace=10s");
      released.getManager().run(JOB, () -> {});
      awaitConfirmation();
    }
    sleep(grace.multipliedBy(2));
    awaitConfirmation();

    redis.restart();

    assertEarlyGrant(current, "free");
    assertThat(current.tryAcquire(JOB)).as("a second run of the job").isEmpty();
  }

  private ReleasedNode connectReleasedNode(String address, Duration grace)
      throws ClassNotFoundException {
    ReleasedNode node =
        registerResource(
            new ReleasedNode(
                releasedClasses,
                Map.of(
                    "lock.redis.address",
                    address,
                    "lock.redis.restart-grace",
                    grace.toString(),
                    "lock.shutdown-timeout",
                    "0")));
    node.getManager().acquire(LockRequest.of("connected").waitFor(ofSeconds(30))).close();
    return node;
  }
}
