package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.latchkey.LockManager;
import dev.latchkey.fixtures.RedisDeployment;
import java.time.Duration;

/** Runs one event under load, with the default lease, wait and restart grace. */
abstract class AvailabilityTestBase extends RecoveryTestBase {
  /** A longer event may exhaust the default wait of 10 s, however fast the recovery is. */
  private static final Duration MAX_EVENT_DURATION = ofSeconds(6);

  /**
   * Asserts that grants resume early, that no call fails and that no lock is lost.
   *
   * @param event returns once a primary is available again
   */
  final void assertAvailableThrough(RedisDeployment redis, Runnable event) {
    LockManager holder = managers.connectManager(redis);
    LockManager rival = managers.connectManager(redis);
    HeldLocks locks =
        new HeldLocks(holder, "quorum".equals(redis.getSettings().get("lock.redis.mode")));
    SteadyLoad load = new SteadyLoad(holder, rival);
    Duration eventDuration;
    try (load) {
      awaitConfirmation();
      long startNanos = System.nanoTime();

      event.run();

      eventDuration = measureElapsed(startNanos);
      assumeTrue(
          eventDuration.compareTo(MAX_EVENT_DURATION) < 0,
          "Redis took " + eventDuration + " to complete the event.");
      SteadyLoad.KEYS.forEach(key -> assertEarlyGrant(rival, key));
      // Past the validity that the locks had before the event.
      sleep(DEFAULT_GRACE.plusSeconds(1).minus(measureElapsed(startNanos)));
    }
    assertThat(load.getFailures()).isEmpty();
    assertThat(load.getLongestCall()).isLessThan(eventDuration.plus(EARLY_END_TIMEOUT));
    locks.assertHeld(rival);
    locks.assertReleasable(rival);
  }
}
