package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.HashSlots;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
class ClusterFaultsTest {
  private static final LockRequest KEY = LockRequest.of("k");
  private static final String SHORT_GRACE = "redis.restart-grace=4s";

  @AutoClose private ClusterDeployment redis;
  private final ManagerFixture managers = new ManagerFixture();

  @AfterEach
  void closeManagers() {
    managers.close();
  }

  @Test
  void failsOverUnderLoad() {
    redis = new ClusterDeployment(3, true, false, ofSeconds(1));
    try (ContentionLoad load =
        new ContentionLoad(
            managers.connectManager(redis, SHORT_GRACE),
            managers.connectManager(redis, SHORT_GRACE))) {
      RedisServer oldPrimary = redis.findPrimary("lock:k0");

      oldPrimary.kill();

      await().atMost(ofSeconds(90)).until(redis.findReplicationPartner(oldPrimary)::isPrimary);
      load.awaitProgress();
      oldPrimary.restartEmpty();
      redis.awaitHealthy();
      load.awaitProgress();
    }
    await().untilAsserted(() -> assertThat(redis.listKeys()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void watchesSameSlotOnOldAndNewManagersAfterResharding(boolean losesDataImmediately) {
    redis = new ClusterDeployment(2, false, false, ofMinutes(1));
    RedisServer lowSlotShard = redis.getServers().getFirst();
    String key =
        Stream.of("a", "b", "c", "d")
            .filter(candidate -> redis.findPrimary("lock:" + candidate).equals(lowSlotShard))
            .findFirst()
            .orElseThrow();
    LockManager existingManager = managers.connectManager(redis);
    existingManager.acquire(LockRequest.of(key)).close();
    redis.migrateSlot(16_000, lowSlotShard, () -> {});
    if (!losesDataImmediately) {
      await()
          .until(
              () ->
                  lowSlotShard
                      .sendCommand(
                          "HEXISTS", new KeyLayout("lock:", true).getMetadataName(16_000), "reign")
                      .equals(1L));
    }

    lowSlotShard.restartEmpty();
    redis.awaitHealthy();

    assertThatThrownBy(() -> existingManager.acquire(LockRequest.of(key).waitFor(ofSeconds(1))))
        .hasMessageContaining("restart-grace");

    assertThatThrownBy(
            () ->
                managers
                    .openManager(redis)
                    .acquire(LockRequest.of(HashSlots.getHashTag(1)).waitFor(ofSeconds(1))))
        .hasMessageContaining("restart-grace");
  }

  @Test
  void startsWhileOneShardRejectsConnections() {
    redis = new ClusterDeployment(3, false, false, ofMinutes(1));
    RedisServer healthy = redis.findPrimary("lock:k");
    RedisServer other = redis.getServers().get((redis.getServers().indexOf(healthy) + 1) % 3);
    other.sendCommand("ACL", "SETUSER", "default", "-ping");

    assertThat(managers.openManager(redis).call(KEY.waitFor(ofSeconds(30)), () -> "ran"))
        .isEqualTo("ran");
  }

  @Test
  void isolatesShardOutageAndAppliesRecoveryToUnusedSlots() {
    redis = new ClusterDeployment(3, false, false, ofMinutes(1));
    LockManager holder = managers.connectManager(redis);
    LockManager contender = managers.connectManager(redis);
    RedisServer shard = redis.findPrimary("lock:k");
    String keyOnOtherShard =
        Stream.of("a", "b", "c", "d")
            .filter(key -> !redis.findPrimary("lock:" + key).equals(shard))
            .findFirst()
            .orElseThrow();
    await().until(() -> shard.readInfoField("cmdstat_evalsha") >= 2);
    LockHandle first = holder.acquire(KEY);

    shard.suspend();
    CompletionStage<LockHandle> waiter = contender.acquireAsync(KEY.waitFor(ofSeconds(60)));
    assertThat(runInBackground(() -> isKeyFree(contender, keyOnOtherShard)))
        .succeedsWithin(ofMillis(1_500))
        .isEqualTo(true);
    shard.restartEmpty();

    redis.awaitHealthy();
    await().until(() -> shard.listKeys().contains("lock:k"));
    assertThat(first.isHeld()).isTrue();
    assertThat(waiter).isNotDone();
    first.close();
    assertThat(waiter.toCompletableFuture().join().token()).isGreaterThan(first.token());

    LockManager idleManager = managers.connectManager(redis, "redis.timeout=500ms");
    await().until(() -> !isKeyFree(idleManager, "k"));
    shard.sendCommand("FLUSHALL");
    String unusedKey =
        IntStream.range(0, 99)
            .mapToObj(i -> "new" + i)
            .filter(key -> redis.findPrimary("lock:" + key).equals(shard))
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(() -> idleManager.acquire(createNoWaitRequest(unusedKey)))
        .hasMessageContaining("restart-grace");
  }
}
