package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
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
import dev.latchkey.internal.redis.transport.HashSlots;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ClusterTest {
  private static final LockRequest KEY = LockRequest.of("k");

  @AutoClose
  private static final ClusterDeployment REDIS =
      new ClusterDeployment(3, true, false, ofMinutes(1));

  @AutoClose private final ManagerFixture managers = new ManagerFixture();
  private final LockManager firstManager = managers.connectManager(REDIS);
  private final LockManager secondManager = managers.connectManager(REDIS);

  private static RedisServer getNextPrimary(RedisServer primary) {
    return REDIS.getServers().get((REDIS.getServers().indexOf(primary) + 1) % 3);
  }

  private static void migrateSlotOf(String key, Runnable duringMigration) {
    REDIS.migrateSlot(REDIS.getSlot(key), getNextPrimary(REDIS.findPrimary(key)), duringMigration);
  }

  @Test
  void locksKeysWithSpecialCharactersSeparately() {
    List<String> keys =
        List.of(
            "{a}",
            "{a}b",
            "{}",
            "{}{a}",
            "}{a}",
            "a{b",
            "{{a}}",
            "*?[",
            "\"'\n\r",
            "鍵🔑",
            "\u0001{1}store");

    try (LockHandle handle = firstManager.acquire(LockRequest.of(keys))) {
      assertThat(REDIS.listKeys()).hasSameSizeAs(keys);
      assertThat(keys)
          .allMatch(
              key -> secondManager.tryAcquire(LockRequest.of(key).waitFor(ofMillis(20))).isEmpty());
      assertThat(keys)
          .allMatch(key -> HashSlots.getSlot("lock:" + key) == REDIS.getSlot("lock:" + key));
    }
    assertThat(REDIS.listKeys()).isEmpty();
  }

  @Test
  void providesHashTagForEverySlot() {
    assertThat(IntStream.range(0, HashSlots.COUNT))
        .allMatch(slot -> HashSlots.getSlot(HashSlots.getHashTag(slot)) == slot);
  }

  @Test
  void discoversClusterFromOneAddressExceptInSingleMode() {
    String address = "redis.address=" + getNextPrimary(REDIS.findPrimary("lock:k")).getAddress();

    assertThat(isKeyFree(managers.connectManager(REDIS, address), "k")).isTrue();
    assertThatThrownBy(
            () ->
                managers
                    .openManager(REDIS, address, "redis.mode=single")
                    .acquire(KEY.waitForever()))
        .hasMessageContaining("lock.redis.mode=cluster");
  }

  @Test
  void keepsAllKeysInPrefixSlotAcrossMigration() {
    LockManager taggedManager = managers.connectManager(REDIS, "prefix={shop}:");
    try (LockHandle held = taggedManager.acquire(LockRequest.of("a", "b", "c"))) {
      migrateSlotOf("{shop}", () -> {});

      assertThat(REDIS.findPrimary("{shop}").listKeys()).hasSize(3);
      assertThat(isKeyFree(taggedManager, "d")).isTrue();
    }
  }

  @Test
  void keepsHolderAndWaiterAcrossSlotMigration() {
    LockHandle held = firstManager.acquire(KEY.lease(ofSeconds(3)));
    CompletableFuture<LockHandle> waiter = ContractTestBase.startWaiter(secondManager, KEY);

    migrateSlotOf("lock:k", () -> sleep(ofMillis(500)));

    sleep(ofSeconds(3));
    assertThat(held.isHeld()).isTrue();
    assertThat(waiter).isNotDone();
    held.close();
    assertThat(waiter.join().token()).isGreaterThan(held.token());
  }

  @Test
  void grantsNoWaitRequestWhenMigrationEndsWithinTimeout() {
    List<CompletableFuture<Boolean>> attempts = new ArrayList<>();

    migrateSlotOf(
        "lock:k",
        () -> {
          attempts.add(runInBackground(() -> isKeyFree(firstManager, "k")));
          sleep(ofMillis(100));
        });

    assertThat(attempts.getFirst().join()).isTrue();
  }

  @Test
  void startsNoGraceWhenWatchedSlotMigrates() {
    LockRequest keysOnAllShards =
        LockRequest.of(IntStream.range(0, 50).mapToObj(i -> "k" + i).toList())
            .waitFor(ofSeconds(3));
    firstManager.acquire(keysOnAllShards).close();
    migrateSlotOf(ClusterDeployment.LAST_SLOT_KEY, () -> {});

    for (LockManager manager :
        List.of(firstManager, secondManager, managers.connectManager(REDIS))) {
      assertThat(manager.call(keysOnAllShards, () -> "ran")).isEqualTo("ran");
    }
  }

  @Test
  void requiresAckFromNewPrimarysReplicaAfterRedirect() {
    RedisServer replica = REDIS.findReplicationPartner(getNextPrimary(REDIS.findPrimary("lock:k")));
    LockManager manager = managers.connectManager(REDIS, "redis.replicas=1");
    manager.acquire(KEY).close();
    migrateSlotOf("lock:k", () -> {});

    replica.suspend();

    try {
      assertThatThrownBy(() -> manager.acquire(KEY.waitFor(ofSeconds(1))))
          .hasMessageContaining("0 of the 1");
    } finally {
      replica.resume();
    }
    await().untilAsserted(() -> assertThat(REDIS.listKeys()).isEmpty());
  }
}
