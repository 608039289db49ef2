package dev.latchkey.redis;

import static dev.latchkey.fixtures.RedisDeployment.waitUntil;
import static java.time.Duration.ofSeconds;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Planned failovers and crash failovers lose no lock and fail no call. */
class FailoverAvailabilityTest extends AvailabilityTestBase {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void toleratesPlannedSentinelFailover(int replicaCount) {
    SentinelDeployment redis =
        registerResource(new SentinelDeployment(replicaCount, false, ofSeconds(10)));

    assertAvailableThrough(redis, redis::triggerFailover);
  }

  @Test
  void toleratesSentinelFailoverAfterCrash() {
    SentinelDeployment redis = registerResource(new SentinelDeployment(1, false, ofSeconds(2)));
    RedisServer primary = redis.findPrimary("");

    assertAvailableThrough(
        redis,
        () -> {
          primary.kill();
          waitUntil("the replica is promoted", () -> !redis.findPrimary("").equals(primary));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void toleratesClusterFailover(boolean primaryCrashes) {
    ClusterDeployment redis = registerResource(new ClusterDeployment(3, true, false, ofSeconds(2)));
    RedisServer primary = redis.findPrimary("lock:exclusive");
    RedisServer replica = redis.findReplicationPartner(primary);

    assertAvailableThrough(
        redis,
        () -> {
          if (primaryCrashes) {
            primary.kill();
          } else {
            replica.sendCommand("CLUSTER", "FAILOVER");
          }
          waitUntil("the replica is promoted", replica::isPrimary);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void toleratesFailoverCommand(int serverCount) {
    RedisDeployment redis =
        registerResource(new ReplicatedDeployment("replicated", serverCount - 1, false));
    RedisServer primary = redis.getServers().getFirst();
    RedisServer replica = redis.getServers().getLast();

    assertAvailableThrough(
        redis,
        () -> {
          primary.sendCommand("FAILOVER", "TO", "127.0.0.1", replica.getPort());
          waitUntil("the replica is promoted", replica::isPrimary);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void toleratesExternalPromotionAfterCrash(int serverCount) {
    ReplicatedDeployment redis =
        registerResource(new ReplicatedDeployment("replicated", serverCount - 1, false));

    assertAvailableThrough(
        redis,
        () -> {
          redis.getServers().getFirst().kill();
          redis.replicateFrom(redis.getServers().getLast());
        });
  }
}
