package dev.latchkey.redis;

import static dev.latchkey.fixtures.RedisDeployment.waitUntil;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replica that restarts, is removed, or attaches and leaves loses no lock and fails no call. */
class ReplicaAvailabilityTest extends AvailabilityTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"sentinel", "cluster", "master-replica"})
  void toleratesRemovalOfOnlyReplica(String mode) {
    RedisDeployment redis = startWithOneReplica(mode);

    assertAvailableThrough(redis, () -> redis.getServers().getLast().kill());
  }

  @ParameterizedTest
  @ValueSource(strings = {"sentinel", "replicated"})
  void toleratesRestartOfOnlyReplica(String mode) {
    RedisDeployment redis = startWithOneReplica(mode);
    RedisServer replica = redis.getServers().getLast();
    int primaryPort = redis.getServers().getFirst().getPort();
    // Stores the role in the configuration file, so that the server restarts as a replica.
    replica.sendCommand("CONFIG", "REWRITE");

    assertAvailableThrough(
        redis,
        () -> {
          replica.kill();
          sleep(ofSeconds(2));
          replica.restartEmpty();
          assertThat(replica.readInfoField("master_port")).isEqualTo(primaryPort);
        });
  }

  @Test
  void toleratesReplicaThatAttachesToSingleServerAndLeaves() {
    RedisDeployment redis = registerResource(new IndependentServersDeployment(1));
    RedisServer primary = redis.getServers().getFirst();
    RedisServer backup = startServer();

    assertAvailableThrough(
        redis,
        () -> {
          backup.sendCommand("REPLICAOF", "127.0.0.1", primary.getPort());
          waitUntil("the replica is online", () -> primary.countOnlineReplicas() == 1);
          sleep(ofSeconds(3));
          backup.kill();
        });
    assertEarlyGrant(openNewNode(primary.getAddress()), "free");
  }

  private RedisDeployment startWithOneReplica(String mode) {
    return registerResource(
        switch (mode) {
          case "sentinel" -> new SentinelDeployment(1, false, ofSeconds(5));
          case "cluster" -> new ClusterDeployment(3, true, false, ofSeconds(5));
          default -> new ReplicatedDeployment(mode, 1, false);
        });
  }
}
