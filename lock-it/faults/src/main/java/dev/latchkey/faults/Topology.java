package dev.latchkey.faults;

import static java.time.Duration.ofSeconds;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import java.time.Duration;

/** The Redis topologies that {@code --on} selects. */
enum Topology {
  SINGLE,
  QUORUM,
  /** Sentinel with one replica. */
  SENTINEL,
  /** Sentinel with two replicas. */
  SENTINEL2,
  CLUSTER;

  /** How long a primary may be unresponsive before a failover starts. */
  static final Duration FAILOVER_TIMEOUT = ofSeconds(1);

  RedisDeployment startDeployment() {
    String[] options =
        RedisServer.canShiftClock() ? new String[] {RedisServer.SHIFTABLE_CLOCK} : new String[0];
    return switch (this) {
      case SINGLE -> new IndependentServersDeployment(1, options);
      case QUORUM -> new IndependentServersDeployment(3, options);
      case SENTINEL -> new SentinelDeployment(1, true, FAILOVER_TIMEOUT, options);
      case SENTINEL2 -> new SentinelDeployment(2, true, FAILOVER_TIMEOUT, options);
      case CLUSTER -> new ClusterDeployment(3, true, true, FAILOVER_TIMEOUT, options);
    };
  }

  boolean hasSentinels() {
    return this == SENTINEL || this == SENTINEL2;
  }

  boolean supportsFailover() {
    return hasSentinels() || this == CLUSTER;
  }
}
