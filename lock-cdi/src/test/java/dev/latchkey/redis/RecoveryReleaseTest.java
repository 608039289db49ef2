package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Releases and {@code holdAtLeast} periods around an outage. */
class RecoveryReleaseTest extends RecoveryTestBase {
  private static final LockRequest JOB = KEY.holdAtLeast(ofMinutes(5));

  /** An entry with this lease cannot expire before {@link #EARLY_END_TIMEOUT}. */
  private static final LockRequest LONG_LEASE_KEY = KEY.lease(ofMinutes(2));

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void freesLockReleasedDuringOutage(boolean isDurable) {
    RedisServer redis = isDurable ? startDurableServer() : startServer();
    LockManager holder = managers.connectManager(redis.getAddress());
    LockManager rival = managers.connectManager(redis.getAddress());
    awaitConfirmation();
    LockHandle handle = holder.acquire(LockRequest.of("handle").lease(ofMinutes(2)));

    holder.run(LONG_LEASE_KEY, redis::kill);
    handle.close();
    redis.restart();

    assertEarlyGrant(rival, "k");
    assertEarlyGrant(rival, "handle");
    assertThat(handle.whenLost().toCompletableFuture()).isNotDone();
    assertThat(redis.listKeys()).doesNotContain("lock:k", "lock:handle");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void freesLockReleasedDuringRecovery(boolean isReclaimedFirst) {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockManager holder = managers.connectManager(redis.getAddress());
    LockManager lateNode = managers.connectManager(proxy.getAddress());
    awaitConfirmation();

    // Throws LockLostException if the release reports a loss.
    holder.run(
        LONG_LEASE_KEY,
        () -> {
          proxy.partition();
          redis.sendCommand("FLUSHALL");
          if (isReclaimedFirst) {
            awaitReclaim(redis, "k");
          }
        });
    proxy.restore();

    assertEarlyGrant(lateNode, "free");
    assertThat(redis.listKeys()).doesNotContain("lock:k");
    assertThat(isKeyFree(lateNode, "k")).isTrue();
  }

  @Test
  void ignoresRestoredEntriesWhoseReleaseWasLost() {
    RedisServer redis = startServer();
    LockManager holder = managers.connectManager(redis.getAddress());
    LockManager rival = managers.connectManager(redis.getAddress());
    LockRequest permit = LockRequest.of("semaphore").permits(2).lease(ofMinutes(2));
    List<LockHandle> released =
        Stream.of(
                LONG_LEASE_KEY, LockRequest.of("read").shared().lease(ofMinutes(2)), permit, permit)
            .map(holder::acquire)
            .toList();
    awaitConfirmation();
    redis.sendCommand("SAVE");
    released.forEach(LockHandle::close);

    redis.restart();

    assertEarlyGrant(rival, "k");
    assertEarlyGrant(rival, "read");
    assertThat(rival.tryAcquire(permit.waitFor(ofSeconds(2)))).isPresent();
    assertThat(rival.tryAcquire(permit.waitFor(ofSeconds(2)))).isPresent();
  }

  @Test
  void replacesRestoredEntryWithLaterHolder() {
    RedisServer redis = startServer();
    LockManager previousHolder = managers.connectManager(redis.getAddress());
    LockManager holder = managers.connectManager(redis.getAddress());
    awaitConfirmation();
    previousHolder.run(LONG_LEASE_KEY, () -> redis.sendCommand("SAVE"));
    LockHandle held = holder.acquire(KEY);

    redis.restart();

    assertSurvivesEarlyEnd(held, previousHolder);
  }

  @Test
  void runsJobOnceWhenWaiterSeesEmptyRestart() {
    RedisServer redis = startServer();
    LockManager waiter = managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING);
    managers.connectManager(redis.getAddress(), SHORT_GRACE_SETTING).run(JOB, () -> {});
    CompletableFuture<LockHandle> secondRun = startSecondRun(waiter);
    awaitConfirmation();

    redis.restartEmpty();

    sleep(SHORT_GRACE.plusSeconds(2));
    assertNoSecondRun(waiter, secondRun);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lease=15s", "lease=6s", SHORT_GRACE_SETTING})
  void runsJobOnceWhenItEndsDuringLongOutage(String setting) {
    RedisServer redis = startDurableServer();
    LockManager runner = managers.connectManager(redis.getAddress(), setting);
    LockManager waiter = managers.connectManager(redis.getAddress(), setting);

    runner.run(
        JOB,
        () -> {
          // Just under one renewal interval, so that even the default lease ends in the outage.
          sleep(ofMillis(4_500));
          redis.kill();
        });
    CompletableFuture<LockHandle> secondRun = startSecondRun(waiter);
    sleep(ofSeconds(11));
    redis.restart();

    assertNoSecondRun(waiter, secondRun);
  }

  @Test
  void honoursPersistedJobOfDepartedNodeAfterEarlyEnd() {
    RedisServer redis = startDurableServer();
    LockManager waiter = managers.connectManager(redis.getAddress());
    try (RedisLockManager runner = managers.connectManager(redis.getAddress())) {
      runner.run(JOB, () -> {});
    }
    CompletableFuture<LockHandle> secondRun = startSecondRun(waiter);
    awaitConfirmation();

    redis.restart();

    assertEarlyGrant(waiter, "free");
    assertNoSecondRun(waiter, secondRun);
  }

  private static CompletableFuture<LockHandle> startSecondRun(LockManager waiter) {
    return waiter.acquireAsync(JOB.waitFor(ofMinutes(1))).toCompletableFuture();
  }

  private static void assertNoSecondRun(
      LockManager waiter, CompletableFuture<LockHandle> secondRun) {
    waiter.acquire(LockRequest.of("free").waitFor(ofSeconds(30))).close();
    // Two polls of the waiter.
    sleep(ofSeconds(2));
    assertThat(secondRun).as("the second run of the job").isNotDone();
    assertThat(isKeyFree(waiter, "k")).isFalse();
  }
}
