package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failovers to a replica that lacks a held lock. None may result in two holders. */
class ReplacedPrimaryTest extends RecoveryTestBase {
  @Test
  void stopsGrantsOnPartitionedPrimaryThatKeepsOneReplica() {
    SentinelDeployment redis = registerResource(new SentinelDeployment(2, false, ofSeconds(2)));
    String[] minoritySettings =
        redis.getMinoritySettings().entrySet().stream()
            .map(setting -> setting.toString().substring("lock.".length()))
            .toArray(String[]::new);
    LockManager minority =
        managers.connectManager(redis, appendSetting(minoritySettings, SHORT_GRACE_SETTING));
    LockManager majority = managers.connectManager(redis, SHORT_GRACE_SETTING);
    awaitConfirmation();
    LockHandle replicated = minority.acquire(KEY);

    redis.partitionPrimary().awaitPromotion();

    // An existing node could still be connected to the old primary.
    managers.connectManager(redis, SHORT_GRACE_SETTING, "redis.trust-empty-store=false");
    assertThat(replicated.isHeld()).as("the minority's handle is held").isFalse();
    assertThatThrownBy(() -> minority.tryAcquire(createNoWaitRequest("other")))
        .isInstanceOf(LockUnavailableException.class);
    assertGrantAfterLoss(majority, replicated);
  }

  @ParameterizedTest
  @ValueSource(strings = {"+@all", "-@dangerous", "-info -wait"})
  void movesLockToNewPrimaryBehindOneAddressWhileOldConnectionsStayOpen(String aclRules) {
    ReplicatedDeployment redis = registerResource(new ReplicatedDeployment("single", 1, false));
    String[] settings = createAclUser(redis, aclRules);
    FaultyProxy endpoint = startProxy(redis.getServers().getFirst());
    LockManager holder = managers.connectManager(endpoint.getAddress(), settings);
    awaitConfirmation();
    RedisServer replica = detachReplica(redis);
    LockHandle held = holder.acquire(KEY);

    promoteReplica(replica, endpoint);

    LockManager rival = openNewNode(endpoint.getAddress(), settings);
    CompletableFuture<LockHandle> next = startRival(rival, held);
    awaitReclaim(replica, "k");
    assertEarlyGrant(rival, "free");
    assertExcludesUntilRelease(held, rival, next);
    holder.run(KEY, () -> assertThat(replica.listKeys()).contains("lock:k"));
  }

  @ParameterizedTest
  @CsvSource({"+@all, true", "-@dangerous, true", "-@dangerous, false", "-info -wait, false"})
  void waitsForPartitionedHolderAfterFailoverBehindOneAddress(String aclRules, boolean rivalIsNew) {
    ReplicatedDeployment redis = registerResource(new ReplicatedDeployment("single", 1, false));
    String[] settings = appendSetting(createAclUser(redis, aclRules), SHORT_GRACE_SETTING);
    RedisServer primary = redis.getServers().getFirst();
    FaultyProxy holderProxy = startProxy(primary);
    FaultyProxy endpoint = startProxy(primary);
    LockManager holder = managers.connectManager(holderProxy.getAddress(), settings);
    LockManager existingNode = managers.connectManager(endpoint.getAddress(), settings);
    awaitConfirmation();
    RedisServer replica = detachReplica(redis);
    LockHandle first = holder.acquire(KEY);
    holderProxy.partition();

    primary.kill();
    promoteReplica(replica, endpoint);

    assertGrantAfterLoss(
        rivalIsNew ? openNewNode(endpoint.getAddress(), settings) : existingNode, first);
  }

  @Test
  void refusesGrantsWhenConfiguredAcksNeedDeniedWait() {
    ReplicatedDeployment redis = registerResource(new ReplicatedDeployment("single", 1, false));
    String[] settings = appendSetting(createAclUser(redis, "-info -wait"), "redis.replicas=1");
    LockManager manager =
        openNewNode(
            redis.getServers().getFirst().getAddress(),
            appendSetting(settings, SHORT_GRACE_SETTING));

    assertThatThrownBy(() -> manager.acquire(KEY.waitFor(ofSeconds(12))))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("WAIT");
  }

  @Test
  void refusesGrantsWhileBothOfTwoListedServersArePrimaries() {
    ReplicatedDeployment redis = registerResource(new ReplicatedDeployment("replicated", 1, false));
    redis.getServers().getLast().sendCommand("REPLICAOF", "NO", "ONE");
    LockManager manager = managers.openManager(redis);

    assertThatThrownBy(() -> manager.acquire(KEY.waitFor(ofSeconds(5))))
        .hasMessageContaining("both listed servers are primaries");
  }

  @Test
  void confirmsReplicatedPrimaryByHostName() {
    ReplicatedDeployment redis = registerResource(new ReplicatedDeployment("single", 1, false));

    assertEarlyGrant(
        managers.openManager("localhost:" + redis.getServers().getFirst().getPort()), "k");
  }

  private static String[] createAclUser(RedisDeployment redis, String aclRules) {
    Object[] arguments = ("SETUSER shop on >pw ~* &* +@all " + aclRules).split(" ", -1);
    redis.getServers().forEach(server -> server.sendCommand("ACL", arguments));
    return new String[] {"redis.username=shop", "redis.password=pw"};
  }

  /** Stops the replication, so that the returned replica lacks all later grants. */
  private static RedisServer detachReplica(RedisDeployment redis) {
    RedisServer replica = redis.getServers().getLast();
    replica.sendCommand("CONFIG", "SET", "masterauth", "rejected");
    replica.sendCommand("CLIENT", "KILL", "TYPE", "master");
    return replica;
  }

  private static void promoteReplica(RedisServer replica, FaultyProxy endpoint) {
    replica.sendCommand("REPLICAOF", "NO", "ONE");
    endpoint.setTargetPort(replica.getPort());
  }
}
