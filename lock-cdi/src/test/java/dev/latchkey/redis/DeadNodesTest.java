package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulates a crashed node with a network partition, which Redis cannot tell from a crash. */
class DeadNodesTest extends SingleServerTestBase {
  private final LockManager liveManager = managers.connectManager(redis.getAddress());
  private final LockManager partitionedManager =
      managers.connectManager(proxy.getAddress(), "redis.timeout=500ms");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void deadWaitersDelayNextWaiterByUnderFiveSeconds(boolean fair) {
    LockRequest request = (fair ? KEY.fair() : KEY.shared()).waitFor(ofHours(1));
    LockHandle holder = liveManager.acquire(KEY);
    List<CompletionStage<LockHandle>> deadWaiters =
        Stream.generate(() -> partitionedManager.acquireAsync(request)).limit(200).toList();
    await()
        .until(
            () -> redis.sendCommand("ZCARD", "lock:\u0001queue:k").equals(2L * deadWaiters.size()));
    CompletableFuture<LockHandle> next = ContractTestBase.startWaiter(liveManager, KEY.fair());

    proxy.partition();
    holder.close();

    assertThat(next).succeedsWithin(ofSeconds(5));
  }

  @Test
  void expiresDeadReaderWhileOtherReaderExtendsKeyTtl() {
    partitionedManager.acquire(KEY.shared().lease(ofSeconds(1)));
    LockHandle reader = liveManager.acquire(KEY.shared().lease(ofMinutes(5)));
    proxy.partition();
    ManagerFixture.sleep(ofMillis(1_200));

    reader.close();

    assertThat(isKeyFree(liveManager, "k")).isTrue();
  }

  @Test
  void reclaimsPermitOfDeadHolder() {
    LockRequest permit = KEY.permits(2);
    LockHandle deadHolder = partitionedManager.acquire(permit.lease(ofSeconds(1)));
    liveManager.acquire(permit.lease(ofMinutes(5)));

    proxy.partition();

    assertThat(liveManager.tryAcquire(permit.waitFor(ofSeconds(5)))).isPresent();
    assertThat(deadHolder.isHeld()).isFalse();
  }
}
