package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which nodes a recovery waits for, and what a call observes meanwhile. */
class RecoveryDurationTest extends RecoveryTestBase {
  private final RedisServer redis = startServer();
  private final FaultyProxy proxy = startProxy(redis);

  @ParameterizedTest
  @CsvSource({
    "EMPTY_RESTART, true",
    "EMPTY_RESTART, false",
    "SNAPSHOT_RESTART, true",
    "FLUSH, false"
  })
  void waitsFullGraceForUnreachableNodeWhileLiveHoldersKeepLocks(DataLoss loss, boolean isDead)
      throws IOException {
    LockManager holder = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    LockManager rival = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    redis.sendCommand("SAVE");
    LockHandle unreachable =
        managers.connectManager(proxy.getAddress(), SHORT_GRACE_SETTING).acquire(KEY);
    HeldLocks locks = new HeldLocks(holder, false);
    awaitConfirmation();
    if (isDead) {
      proxy.close();
    } else {
      proxy.partition();
    }
    long faultNanos = System.nanoTime();

    loss.injectInto(redis);

    CompletableFuture<LockHandle> next = startRival(rival, unreachable);
    assertFullGrace(rival, faultNanos, SHORT_GRACE);
    next.join().close();
    locks.assertHeld(rival);
    locks.assertReleasable(rival);
  }

  @Test
  void endsEarlyOnceLateNodeHasReported() {
    LockManager rival = managers.connectManager(redis.getAddress());
    LockHandle held = managers.connectManager(proxy.getAddress()).acquire(KEY);
    awaitConfirmation();
    proxy.partition();

    redis.restartEmpty();

    assertThatThrownBy(() -> rival.tryAcquire(KEY.waitFor(ofSeconds(3))))
        .isInstanceOf(LockUnavailableException.class);
    proxy.restore();
    assertSurvivesEarlyEnd(held, rival);
  }

  @ParameterizedTest
  @EnumSource
  void endsEarlyAfterCleanDepartureJustBeforeLoss(DataLoss loss) {
    RedisLockManager departing = managers.connectManager(redis.getAddress());
    LockManager rival = managers.connectManager(redis.getAddress());
    LockHandle held = managers.connectManager(redis.getAddress()).acquire(KEY);
    awaitConfirmation();
    redis.sendCommand("SAVE");
    departing.close();
    // Half a heartbeat interval, for the announcement of the departure.
    sleep(ofMillis(500));

    loss.injectInto(redis);

    assertSurvivesEarlyEnd(held, rival);
  }

  @Test
  void excludesRivalFromLockOfNodeThatJoinedJustBeforeLoss() {
    LockManager rival = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    awaitConfirmation();
    LockHandle first = openNewNode(proxy.getAddress(), SHORT_GRACE_SETTING).acquire(KEY);
    proxy.partition();

    redis.sendCommand("FLUSHALL");

    assertGrantAfterLoss(rival, first);
  }

  @ParameterizedTest
  @CsvSource({"EMPTY_RESTART, true", "EMPTY_RESTART, false", "FLUSH, true", "FLUSH, false"})
  void keepsLocksThroughSecondLossDuringRecovery(DataLoss loss, boolean lateNodeReturns) {
    // A returning node's lock must outlast both losses, even on a loaded machine.
    String[] settings =
        lateNodeReturns ? new String[] {"redis.restart-grace=60s", "lease=60s"} : new String[0];
    LockManager rival = managers.connectManager(redis.getAddress(), settings);
    HeldLocks locks = new HeldLocks(managers.connectManager(redis.getAddress(), settings), false);
    LockHandle late = managers.connectManager(proxy.getAddress(), settings).acquire(KEY);
    awaitConfirmation();
    proxy.partition();
    loss.injectInto(redis);
    awaitReclaim(redis, "exclusive");
    CompletableFuture<LockHandle> next = startRival(rival, late);
    sleep(ofSeconds(1));

    loss.injectInto(redis);

    if (lateNodeReturns) {
      proxy.restore();
      assertEarlyGrant(rival, "free");
      assertExcludesUntilRelease(late, rival, next);
    } else {
      next.join().close();
    }
    locks.assertHeld(rival);
  }

  @Test
  void delaysCallWithZeroWaitUntilRecoveryEnds() {
    LockManager rival = managers.connectManager(redis.getAddress(), "redis.timeout=8s");
    LockHandle held = managers.connectManager(redis.getAddress()).acquire(KEY);
    awaitConfirmation();

    redis.sendCommand("FLUSHALL");

    CompletableFuture<Boolean> isHeldKeyFree = runInBackground(() -> isKeyFree(rival, "k"));
    assertThat(isKeyFree(rival, "free")).isTrue();
    assertThat(isHeldKeyFree.join()).isFalse();
    held.ensureHeld();
  }

  @Test
  void failsCallWithZeroWaitAfterCommandTimeoutInFullRecovery() {
    LockManager manager = managers.connectManager(redis.getAddress());
    managers.connectManager(proxy.getAddress());
    awaitConfirmation();
    proxy.partition();

    redis.sendCommand("FLUSHALL");

    long startNanos = System.nanoTime();
    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class);
    assertThat(measureElapsed(startNanos)).isBetween(ofSeconds(1), ofSeconds(10));
  }
}
