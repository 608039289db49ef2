package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A jump of Redis's clock neither frees a held lock nor lengthens a recovery. */
class ClockJumpTest extends RecoveryTestBase {
  private RedisServer redis;
  private FaultyProxy proxy;

  @BeforeEach
  void startServerWithShiftableClock() {
    assumeTrue(RedisServer.canShiftClock(), "Requires Linux and cc.");
    redis = startServer(RedisServer.SHIFTABLE_CLOCK);
    proxy = startProxy(redis);
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 3_600, -3_600})
  void keepsLocksThroughJump(int offsetSeconds) {
    LockManager holder = managers.connectManager(redis.getAddress());
    LockManager rival = managers.connectManager(redis.getAddress());
    HeldLocks locks = new HeldLocks(holder, false);
    awaitConfirmation();
    LockHandle held = holder.acquire(KEY);

    redis.shiftClock(ofSeconds(offsetSeconds));

    assertSurvivesEarlyEnd(held, rival);
    locks.assertHeld(rival);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void waitsForHolderAfterForwardJump(boolean rivalIsNew) {
    LockManager holder = managers.connectManager(proxy.getAddress(), SHORT_GRACE_SETTING);
    LockManager existingNode = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    awaitConfirmation();
    LockHandle first = holder.acquire(KEY);
    proxy.partition();

    redis.shiftClock(ofSeconds(16));

    assertGrantAfterLoss(
        rivalIsNew ? openNewNode(redis.getAddress(), SHORT_GRACE_SETTING) : existingNode, first);
  }

  @ParameterizedTest
  @ValueSource(ints = {3_600, -3_600})
  void keepsDurationOfFullRecoveryThroughJump(int offsetSeconds) {
    LockManager rival = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    LockHandle live = rival.acquire(LockRequest.of("live"));
    LockHandle first =
        managers.connectManager(proxy.getAddress(), SHORT_GRACE_SETTING).acquire(KEY);
    awaitConfirmation();
    proxy.partition();
    long faultNanos = System.nanoTime();
    redis.sendCommand("FLUSHALL");
    awaitReclaim(redis, "live");

    redis.shiftClock(ofSeconds(offsetSeconds));

    CompletableFuture<LockHandle> next = startRival(rival, first);
    assertFullGrace(rival, faultNanos, SHORT_GRACE);
    next.join().close();
    live.ensureHeld();
  }
}
