package dev.latchkey.bench.availability;

import static dev.latchkey.fixtures.RedisDeployment.waitUntil;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import dev.latchkey.internal.redis.transport.HashSlots;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Causes one {@link Event} on its deployment. */
final class FaultInjector implements AutoCloseable {
  private final Event event;
  private final RedisDeployment redis;
  private final RedisServer primary;
  private @Nullable FaultyProxy proxy;
  private @Nullable LockNode proxiedNode;

  FaultInjector(Event event, RedisDeployment redis) {
    this.event = event;
    this.redis = redis;
    primary = redis.getServers().getFirst();
    if (event == Event.RESTART_PARTITIONED) {
      proxy = new FaultyProxy(primary.getPort());
      proxiedNode = new LatchkeyNode(Map.of("lock.redis.address", proxy.getAddress()));
      proxiedNode.acquireHeldLock("partitioned");
    }
  }

  /** Returns whether the affected primary serves {@code slot}. */
  boolean isAffectedSlot(int slot) {
    return !(redis instanceof ClusterDeployment) || slot < HashSlots.COUNT / Event.SHARD_COUNT;
  }

  /** Causes the event. After a failover, it returns as soon as a replica has been promoted. */
  void injectFault() throws InterruptedException {
    if (proxy != null) {
      proxy.partition();
    }
    switch (event) {
      case SENTINEL_FAILOVER, SENTINEL_FAILOVER_TWO_REPLICAS ->
          ((SentinelDeployment) redis).triggerFailover();
      case CLUSTER_FAILOVER ->
          promoteReplica(() -> getReplica().sendCommand("CLUSTER", "FAILOVER"));
      case REPLICATED_FAILOVER -> promoteReplica(() -> primary.sendCommand("FAILOVER"));
      case SENTINEL_CRASH, CLUSTER_CRASH -> promoteReplica(primary::kill);
      case RESTART_PERSISTENT, RESTART_EMPTY, RESTART_PARTITIONED ->
          restartServer(primary, Duration.ofSeconds(1));
      case FLUSH -> primary.sendCommand("FLUSHALL");
      case REPLICA_RESTART -> {
        // Persists REPLICAOF, so that the server restarts as a replica.
        getReplica().sendCommand("CONFIG", "REWRITE");
        restartServer(getReplica(), Duration.ofSeconds(5));
      }
      case REPLICA_REMOVAL -> getReplica().kill();
      case TEMPORARY_REPLICA -> {
        try (RedisServer replica = new RedisServer()) {
          replica.sendCommand("REPLICAOF", "127.0.0.1", primary.getPort());
          waitUntil("the replica is online", () -> primary.countOnlineReplicas() == 1);
          Thread.sleep(Duration.ofSeconds(3));
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (proxy != null && proxiedNode != null) {
      proxy.restore();
      proxiedNode.close();
      proxy.close();
    }
  }

  private void promoteReplica(Runnable trigger) {
    trigger.run();
    waitUntil("the replica is promoted", getReplica()::isPrimary);
  }

  private RedisServer getReplica() {
    return redis instanceof ClusterDeployment cluster
        ? cluster.findReplicationPartner(primary)
        : redis.getServers().get(1);
  }

  private static void restartServer(RedisServer server, Duration downtime)
      throws InterruptedException {
    server.kill();
    Thread.sleep(downtime);
    server.restart();
  }
}
