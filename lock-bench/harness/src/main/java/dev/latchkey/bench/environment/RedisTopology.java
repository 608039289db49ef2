package dev.latchkey.bench.environment;

import dev.latchkey.bench.peers.RedisEndpoint;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import java.time.Duration;
import java.util.Objects;

/** The Redis deployment that a row runs on. */
public enum RedisTopology {
  /** One server, with no added latency. */
  LOOPBACK,
  /** One server behind a proxy that adds 1 ms to each round trip. */
  DELAYED,
  /** A primary with one replica. */
  REPLICA,
  /** A cluster of three primaries. */
  CLUSTER,
  /** Three independent servers. */
  QUORUM;

  RedisDeployment startDeployment() {
    return switch (this) {
      case LOOPBACK, DELAYED -> new IndependentServersDeployment(1);
      case REPLICA -> new ReplicatedDeployment("master-replica", 1, false);
      case CLUSTER -> new ClusterDeployment(3, false, false, Duration.ofSeconds(15));
      case QUORUM -> new IndependentServersDeployment(3);
    };
  }

  static RedisEndpoint getEndpoint(RedisDeployment redis) {
    return new RedisEndpoint(
        Objects.requireNonNull(redis.getSettings().get("lock.redis.mode")),
        redis.getServers().stream().map(RedisServer::getPort).toList());
  }
}
