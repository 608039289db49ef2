package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replica acknowledgements, which are needed where no other authority names the primary. */
@Timeout(120)
class ReplicasTest {
  private static final LockRequest KEY = LockRequest.of("k");
  private static final String SHORT_GRACE = "redis.restart-grace=3s";
  private static final String NO_RECOVERY = "redis.restart-grace=0";

  @AutoClose private ReplicatedDeployment redis;
  private final ManagerFixture managers = new ManagerFixture();
  private RedisServer primary;
  private RedisServer replica;

  private void startDeployment(int replicaCount) {
    redis = new ReplicatedDeployment("replicated", replicaCount, false);
    primary = redis.getServers().getFirst();
    replica = redis.getServers().getLast();
  }

  @AfterEach
  void closeManagers() {
    managers.close();
  }

  private String[] createAclUser(String aclRule) {
    redis
        .getServers()
        .forEach(
            server ->
                server.sendCommand(
                    "ACL", "SETUSER", "shop", "on", ">pw", "~*", "&*", "+@all", aclRule));
    return new String[] {"redis.username=shop", "redis.password=pw", "lease=2s", NO_RECOVERY};
  }

  @ParameterizedTest
  @ValueSource(strings = {"+info", "-info"})
  void rollsBackGrantThatSuspendedReplicaDoesNotAcknowledge(String info) {
    startDeployment(1);
    LockManager manager = managers.connectManager(primary.getAddress(), createAclUser(info));
    LockHandle held = manager.acquire(LockRequest.of("held"));

    replica.suspend();

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContainingAll("0 of the 1", "lock.redis.replicas=0");
    await()
        .atMost(ofMillis(900))
        .untilAsserted(() -> assertThat(primary.listKeys()).doesNotContain("lock:k"));
    assertThat(held.whenLost()).as("renewals need the replica too").succeedsWithin(ofSeconds(5));
    replica.resume();
    assertThat(manager.call(KEY, () -> "ran")).isEqualTo("ran");
  }

  @Test
  void requiresAckInReplicatedModeWithTwoServers() {
    startDeployment(1);
    LockManager manager = managers.connectManager(redis);

    replica.suspend();

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .hasMessageContaining("0 of the 1");
  }

  @Test
  void sendsOneWaitPerBatchAndNoneForRelease() {
    startDeployment(1);
    LockManager manager = managers.connectManager(redis, NO_RECOVERY);
    long initialWaitCount = primary.readInfoField("cmdstat_wait");

    manager.run(KEY, () -> {});
    assertThat(primary.readInfoField("cmdstat_wait") - initialWaitCount).isEqualTo(1);
    manager.run(
        LockRequest.of(IntStream.range(0, 1_000).mapToObj(i -> "k" + i).toList()), () -> {});

    assertThat(primary.readInfoField("cmdstat_wait") - initialWaitCount)
        .as("for 1,000 grants")
        .isLessThan(250);
  }

  @Test
  void refusesGrantsToOldAndNewManagersAfterLastReplicaIsLost() {
    startDeployment(1);
    LockManager existingManager = managers.connectManager(primary.getAddress(), NO_RECOVERY);

    replica.sendCommand("REPLICAOF", "NO", "ONE");

    for (LockManager manager :
        List.of(existingManager, managers.openManager(primary.getAddress(), NO_RECOVERY))) {
      assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContaining("replicas");
    }
    assertThat(
            managers.openManager(primary.getAddress(), "redis.replicas=0").call(KEY, () -> "ran"))
        .isEqualTo("ran");
  }

  @Test
  void stillRequiresAckAfterRestartFromSnapshot() {
    startDeployment(1);
    LockManager manager = managers.connectManager(primary.getAddress(), NO_RECOVERY);
    primary.sendCommand("SAVE");
    replica.sendCommand("REPLICAOF", "NO", "ONE");

    primary.restart();

    assertThatThrownBy(() -> manager.acquire(KEY.lease(ofSeconds(15)).waitFor(ofSeconds(3))))
        .hasMessageContaining("0 of the 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"+info", "-info"})
  void requiresAckFromReplicaThatAttachedWhileIdle(String info) {
    startDeployment(1);
    replica.sendCommand("REPLICAOF", "NO", "ONE");
    LockManager manager = managers.connectManager(primary.getAddress(), createAclUser(info));
    redis.replicateFrom(primary);
    sleep(ofSeconds(3));

    replica.sendCommand("REPLICAOF", "NO", "ONE");

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .hasMessageContaining("0 of the 1");
  }

  @Test
  void requiresConfiguredNumberOfAcks() {
    startDeployment(2);
    LockManager manager = managers.connectManager(redis, "redis.replicas=2");

    replica.suspend();

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .hasMessageContaining("1 of the 2");
    assertThat(managers.connectManager(primary.getAddress()).call(KEY, () -> "ran"))
        .isEqualTo("ran");
  }

  @Test
  void namesReplicasPropertyWhenWaitIsDenied() {
    startDeployment(1);

    assertThatThrownBy(
            () -> managers.openManager(redis, createAclUser("-wait")).acquire(KEY.waitForever()))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContainingAll("WAIT", "lock.redis.replicas=0");
    assertThat(primary.listKeys()).isEmpty();
  }

  @Test
  void keepsLocksOnPromotedReplica() {
    startDeployment(1);
    LockManager holder = managers.connectManager(redis);
    LockManager contender = managers.connectManager(redis);
    LockHandle held = holder.acquire(KEY);

    primary.kill();
    replica.sendCommand("REPLICAOF", "NO", "ONE");

    contender.acquire(LockRequest.of("other").waitFor(ofSeconds(30))).close();
    assertThat(held.isHeld()).isTrue();
    assertThat(isKeyFree(contender, "k")).isFalse();
    held.close();
    assertThat(contender.acquire(KEY).token()).isGreaterThan(held.token());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void delaysGrantsOnStaleReplicaUntilPreviousLeaseIsInvalid(boolean contenderIsNew) {
    startDeployment(2);
    LockManager holder = managers.connectManager(primary.getAddress(), SHORT_GRACE);
    LockManager existingManager = managers.connectManager(redis, SHORT_GRACE);
    await().until(() -> replica.sendCommand("HEXISTS", "lock:\u0001store", "reign").equals(1L));
    replica.sendCommand("REPLICAOF", "127.0.0.1", PortAllocator.findFreePort());
    LockHandle first = holder.acquire(KEY);

    primary.kill();
    replica.sendCommand("REPLICAOF", "NO", "ONE");
    redis.getServers().get(1).sendCommand("REPLICAOF", "127.0.0.1", replica.getPort());

    try (LockHandle second =
        (contenderIsNew ? managers.openManager(redis, SHORT_GRACE) : existingManager)
            .acquire(KEY)) {
      assertThat(first.isHeld()).isFalse();
      assertThat(second.token()).isGreaterThan(first.token());
    }
  }
}
