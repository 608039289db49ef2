package dev.latchkey.bench.availability;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import java.time.Duration;
import java.util.Locale;

/** The rows of the availability table. {@link FaultInjector} causes them. */
enum Event {
  SENTINEL_FAILOVER("`SENTINEL FAILOVER`, one replica"),
  SENTINEL_FAILOVER_TWO_REPLICAS("`SENTINEL FAILOVER`, two replicas"),
  CLUSTER_FAILOVER("`CLUSTER FAILOVER`"),
  REPLICATED_FAILOVER("`FAILOVER`, mode `replicated`"),
  RESTART_PERSISTENT("Restart with `appendfsync always`, 1 s down"),
  RESTART_EMPTY("Restart without persistence, 1 s down"),
  FLUSH("`FLUSHALL`"),
  REPLICA_RESTART("The only replica restarts, 5 s down"),
  REPLICA_REMOVAL("The last replica is removed"),
  TEMPORARY_REPLICA("A replica attaches for 3 s and leaves"),
  SENTINEL_CRASH("Crash failover, Sentinel"),
  CLUSTER_CRASH("Crash failover, Cluster"),
  RESTART_PARTITIONED("Restart while a registered node is cut off");

  static final int SHARD_COUNT = 3;

  private static final Duration FAILURE_DETECTION_TIMEOUT = Duration.ofSeconds(5);

  private final String title;

  Event(String title) {
    this.title = title;
  }

  String getTitle() {
    return title;
  }

  boolean isCrash() {
    return this == SENTINEL_CRASH || this == CLUSTER_CRASH;
  }

  /** Starts the servers. The first one is the primary that the event affects. */
  RedisDeployment startDeployment() {
    return switch (this) {
      case SENTINEL_FAILOVER, SENTINEL_CRASH, REPLICA_RESTART, REPLICA_REMOVAL ->
          new SentinelDeployment(1, false, FAILURE_DETECTION_TIMEOUT);
      case SENTINEL_FAILOVER_TWO_REPLICAS ->
          new SentinelDeployment(2, false, FAILURE_DETECTION_TIMEOUT);
      case CLUSTER_FAILOVER, CLUSTER_CRASH ->
          new ClusterDeployment(SHARD_COUNT, true, false, FAILURE_DETECTION_TIMEOUT);
      case REPLICATED_FAILOVER -> new ReplicatedDeployment("replicated", 1, false);
      case RESTART_PERSISTENT ->
          new ReplicatedDeployment(
              "single", 0, false, "--appendonly", "yes", "--appendfsync", "always");
      case RESTART_EMPTY, FLUSH, TEMPORARY_REPLICA, RESTART_PARTITIONED ->
          new ReplicatedDeployment("single", 0, false);
    };
  }

  /** Returns the name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
