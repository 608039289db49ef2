package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.ReplicatedDeployment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Faults under the default configuration. Each lasts one default lease, so they run in parallel.
 */
@Timeout(120)
class DefaultsTest {
  private static final LockRequest KEY = LockRequest.of("k");

  private interface Fault {
    void injectFault(ReplicatedDeployment redis, FaultyProxy holderProxy);
  }

  @Test
  void grantsHigherTokenOnlyAfterPreviousLeaseIsInvalid() {
    Map<String, CompletableFuture<Boolean>> scenarios =
        Map.of(
            "network partition", runScenario(0, (redis, proxy) -> proxy.partition()),
            "network partition, and restarted empty",
                runScenario(
                    0,
                    (redis, proxy) -> {
                      proxy.partition();
                      redis.getServers().getFirst().restartEmpty();
                    }),
            "network partition, and the replica promoted",
                runScenario(
                    1,
                    (redis, proxy) -> {
                      proxy.partition();
                      redis.getServers().getLast().sendCommand("REPLICAOF", "NO", "ONE");
                    }));

    scenarios.forEach((name, result) -> assertThat(result).as(name).succeedsWithin(ofSeconds(90)));
  }

  /** The holder connects to the first server, and the contender to the last. */
  private static CompletableFuture<Boolean> runScenario(int replicaCount, Fault fault) {
    // On platform threads, since starting a server would pin one of the two carriers.
    return CompletableFuture.supplyAsync(
        () -> {
          try (ReplicatedDeployment redis =
                  new ReplicatedDeployment("single", replicaCount, false);
              FaultyProxy proxy = new FaultyProxy(redis.getServers().getFirst().getPort());
              ManagerFixture managers = new ManagerFixture()) {
            LockManager holder = managers.connectManager(proxy.getAddress());
            String lastAddress = redis.getServers().getLast().getAddress();
            LockManager contender =
                replicaCount == 0
                    ? managers.connectManager(lastAddress)
                    : managers.openManager(lastAddress);
            LockHandle first = holder.acquire(KEY);

            fault.injectFault(redis, proxy);

            LockHandle second = contender.acquire(KEY.waitFor(ofSeconds(60)));
            assertThat(first.isHeld()).isFalse();
            assertThat(first.whenLost()).succeedsWithin(ofSeconds(5));
            assertThat(second.token()).isGreaterThan(first.token());
            proxy.restore();
            return true;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> Thread.ofPlatform().start(task));
  }
}
