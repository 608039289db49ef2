package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restarts and flushes lose no lock and fail no call. */
class RestartAvailabilityTest extends AvailabilityTestBase {
  @ParameterizedTest
  @EnumSource
  void toleratesDataLossOnSingleServer(DataLoss loss) {
    RedisDeployment redis = registerResource(new IndependentServersDeployment(1));
    RedisServer server = redis.getServers().getFirst();
    managers.connectManager(redis);
    server.sendCommand("SAVE");

    assertAvailableThrough(redis, () -> loss.injectInto(server));
  }

  @Test
  void toleratesRestartWithAppendOnlyFile() {
    RedisDeployment redis =
        registerResource(
            new IndependentServersDeployment(1, "--appendonly", "yes", "--appendfsync", "always"));
    RedisServer server = redis.getServers().getFirst();

    assertAvailableThrough(
        redis,
        () -> {
          server.kill();
          sleep(ofSeconds(1));
          server.restart();
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void toleratesEmptyRestartOfQuorumServers(int serverCount) {
    RedisDeployment redis = registerResource(new IndependentServersDeployment(3));

    assertAvailableThrough(
        redis, () -> redis.getServers().subList(0, serverCount).forEach(RedisServer::restartEmpty));
  }

  @ParameterizedTest
  @EnumSource(names = {"EMPTY_RESTART", "FLUSH"})
  void toleratesDataLossOnClusterPrimary(DataLoss loss) {
    RedisDeployment redis = registerResource(new ClusterDeployment(3, false, false, ofMinutes(1)));
    RedisServer primary = redis.findPrimary("lock:exclusive");

    assertAvailableThrough(
        redis,
        () -> {
          loss.injectInto(primary);
          redis.awaitHealthy();
        });
  }

  @Test
  void toleratesFlushUnderSentinel() {
    RedisDeployment redis = registerResource(new SentinelDeployment(1, false, ofSeconds(30)));

    assertAvailableThrough(redis, () -> redis.findPrimary("").sendCommand("FLUSHALL"));
  }
}
