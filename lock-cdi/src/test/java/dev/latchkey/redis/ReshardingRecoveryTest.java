package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.RedisServer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Locks on a cluster whose slots are being migrated. */
class ReshardingRecoveryTest extends RecoveryTestBase {
  @Test
  void keepsLockThatMigratesToPrimaryWhoseClockIsAhead() {
    assumeTrue(RedisServer.canShiftClock(), "a C compiler is required");
    ClusterDeployment redis =
        registerResource(
            new ClusterDeployment(2, false, false, ofMinutes(1), RedisServer.SHIFTABLE_CLOCK));
    RedisServer target =
        redis.getServers().get(1 - redis.getServers().indexOf(redis.findPrimary("lock:k")));
    target.shiftClock(ofSeconds(40));
    LockManager holder = managers.connectManager(redis);
    LockManager rival = managers.connectManager(redis);
    awaitConfirmation();
    LockHandle held = holder.acquire(KEY);

    redis.migrateSlot(redis.getSlot("lock:k"), target, () -> {});

    assertThat(rival.tryAcquire(KEY.waitFor(ofSeconds(4)))).isEmpty();
    held.ensureHeld();
  }

  @Test
  void keepsLocksAndGrantsWhileTheWatchedSlotChanges() {
    ClusterDeployment redis =
        registerResource(new ClusterDeployment(2, false, false, ofMinutes(1)));
    RedisServer lowSlotShard = redis.getServers().getFirst();
    String key =
        IntStream.range(0, 99)
            .mapToObj(index -> "k" + index)
            .filter(candidate -> redis.findPrimary("lock:" + candidate).equals(lowSlotShard))
            .findFirst()
            .orElseThrow();
    LockManager holder = managers.connectManager(redis);
    LockManager rival = managers.connectManager(redis);
    awaitConfirmation();
    LockHandle held = holder.acquire(LockRequest.of(key));

    for (int slot = 16_000; slot < 16_006; slot++) {
      redis.migrateSlot(slot, lowSlotShard, () -> {});
      ManagerFixture.sleep(ofSeconds(1));
      assertThat(rival.tryAcquire(LockRequest.of(key).waitFor(ofSeconds(2)))).isEmpty();
    }

    held.ensureHeld();
    held.close();
    assertThat(isKeyFree(rival, key)).isTrue();
  }
}
