package dev.latchkey.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@code main} method that returns without closing its manager. */
class JvmExitTest {
  @ParameterizedTest
  @ValueSource(strings = {"sentinel", "cluster", "replicated", "master-replica", "quorum"})
  void exitsInEveryMultiServerMode(String mode) throws IOException {
    try (RedisDeployment redis = startDeployment(mode)) {
      assertJvmExits(redis.getSettings(), "30s", "acquired");
    }
  }

  @Test
  void exitsWithSingleServer() {
    try (RedisServer redis = new RedisServer()) {
      assertJvmExits(Map.of("lock.redis.address", redis.getAddress()), "30s", "acquired");
    }
  }

  @Test
  void exitsWhileReconnecting() {
    try (RedisServer redis = new RedisServer()) {
      redis.kill();
      assertJvmExits(
          Map.of("lock.redis.address", redis.getAddress()), "1s", "LockUnavailableException");
    }
  }

  private static RedisDeployment startDeployment(String mode) {
    return switch (mode) {
      case "sentinel" -> new SentinelDeployment(1, false, ofMinutes(1));
      case "cluster" -> new ClusterDeployment(3, false, false, ofMinutes(1));
      case "quorum" -> new IndependentServersDeployment(3);
      default -> new ReplicatedDeployment(mode, 1, false);
    };
  }

  private static void assertJvmExits(
      Map<String, String> config, String waitTimeout, String expectedOutput) {
    String[] arguments =
        Stream.concat(
                config.entrySet().stream().map(Object::toString),
                Stream.of("lock.wait=" + waitTimeout))
            .toArray(String[]::new);
    try (ChildProcess child = ChildProcess.startMainClass(Application.class, arguments)) {
      child.awaitOutput(expectedOutput);

      assertThat(ManagerFixture.runInBackground(child::awaitExit)).succeedsWithin(ofSeconds(30));
    }
  }

  static final class Application {
    public static void main(String[] arguments) {
      Map<String, String> config = new HashMap<>();
      for (String argument : arguments) {
        String[] parts = argument.split("=", 2);
        config.put(parts[0], parts[1]);
      }
      RedisLockManager locks = RedisLockManager.open(config);
      var unused = locks.acquire(LockRequest.of("k"));
      // The second request waits, which uses the subscription and Redisson's executor.
      var rejected = locks.tryAcquire(LockRequest.of("k").waitFor(ofMillis(200)));
      System.out.println("acquired; second request granted: " + rejected.isPresent());
    }
  }
}
