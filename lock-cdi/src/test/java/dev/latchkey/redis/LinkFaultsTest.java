package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockInterruptedException;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leases here are long, so a key that becomes free was released and did not expire. */
class LinkFaultsTest extends SingleServerTestBase {
  private final LockManager directManager = managers.connectManager(redis.getAddress());
  private final RedisLockManager proxiedManager =
      managers.connectManager(proxy.getAddress(), "redis.timeout=500ms", "lease=5m");

  @Test
  void invalidatesPartitionedHolderBeforeNextGrant() {
    LockHandle partitionedHolder = proxiedManager.acquire(KEY.lease(ofSeconds(1)));

    proxy.partition();

    try (LockHandle next = directManager.acquire(KEY)) {
      assertThat(partitionedHolder.isHeld()).isFalse();
      assertThat(next.token()).isGreaterThan(partitionedHolder.token());
      assertThat(partitionedHolder.whenLost()).succeedsWithin(ofSeconds(5));
      proxy.restore();
      partitionedHolder.close();
      assertThat(isKeyFree(managers.connectManager(proxy.getAddress()), "k")).isFalse();
    }
  }

  @Test
  void rollsBackGrantWhoseReplyTimesOut() {
    proxy.replies.pause();

    assertThatThrownBy(() -> proxiedManager.acquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("did not respond within 500ms");

    assertThat(redis.listKeys()).containsExactly("lock:k");
    proxy.restore();
    awaitNoKeys();
  }

  @Test
  void skipsAcquireThatArrivesAfterItsDeadline() {
    // Without heartbeats, only a grant sends PEXPIRE.
    proxiedManager.close();
    LockManager unregisteredManager =
        managers.connectManager(proxy.getAddress(), "redis.timeout=500ms", "redis.restart-grace=0");
    proxy.requests.pause();
    assertThatThrownBy(() -> unregisteredManager.acquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class);
    long scriptCallCount = redis.readInfoField("cmdstat_evalsha");
    long grantCount = redis.readInfoField("cmdstat_pexpire");
    proxy.restore();

    await().until(() -> redis.readInfoField("cmdstat_evalsha") > scriptCallCount);
    assertThat(redis.readInfoField("cmdstat_pexpire")).isEqualTo(grantCount);
  }

  @Test
  void recordsOneHolderForResentAcquire() {
    proxy.replies.dropConnections();
    CompletableFuture<LockHandle> waiter =
        runInBackground(() -> proxiedManager.acquire(KEY.waitFor(ofSeconds(30))));
    await().until(() -> redis.listKeys().contains("lock:k"));

    proxy.restore();

    try (LockHandle handle = waiter.join()) {
      assertThat(redis.sendCommand("HLEN", "lock:k")).isEqualTo(1L);
    }
    awaitNoKeys();
  }

  @Test
  void rollsBackGrantOfInterruptedCaller() {
    proxy.replies.pause();
    Thread caller = Thread.currentThread();
    var unused =
        runInBackground(
            () -> {
              await().until(() -> redis.listKeys().contains("lock:k"));
              caller.interrupt();
              return true;
            });

    assertThatThrownBy(() -> proxiedManager.acquire(KEY))
        .isInstanceOf(LockInterruptedException.class);

    assertThat(Thread.interrupted()).isTrue();
    proxy.restore();
    awaitNoKeys();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void returnsResultAndRetriesDroppedRelease(boolean dropsOnlyReply) {
    AtomicReference<LockHandle> handleReference = new AtomicReference<>();

    String result =
        proxiedManager.call(
            KEY,
            handle -> {
              handleReference.set(handle);
              (dropsOnlyReply ? proxy.replies : proxy.requests).dropConnections();
              return "kept";
            });

    assertThat(result).isEqualTo("kept");
    proxy.restore();
    awaitNoKeys();
    sleep(ofMillis(300));
    assertThat(handleReference.get().whenLost()).isNotDone();
  }

  @Test
  void limitsCallToWaitPlusOneTimeoutOnSlowNetwork() {
    LockManager slowManager = managers.connectManager(proxy.getAddress(), "redis.timeout=2s");
    directManager.acquire(LockRequest.of("z"));
    proxy.replies.setDelay(ofMillis(1_600));
    long startNanos = System.nanoTime();

    // It would take three round trips: acquire "a", fail on "z", and release "a".
    assertThatThrownBy(() -> slowManager.acquire(createNoWaitRequest("a", "z")))
        .isInstanceOf(LockUnavailableException.class);

    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(ofSeconds(3));
    proxy.restore();
    await().untilAsserted(() -> assertThat(redis.listKeys()).containsExactly("lock:z"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void replacesHalfClosedConnection(boolean closesRequestDirection) {
    (closesRequestDirection ? proxy.requests : proxy.replies).halfClose();
    assertThatThrownBy(() -> proxiedManager.acquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class);

    proxy.restore();

    proxiedManager.acquire(KEY).close();
    awaitNoKeys();
  }

  @Test
  void grantsWaiterAfterOutage() {
    LockHandle held = directManager.acquire(KEY);
    CompletableFuture<LockHandle> waiter =
        runInBackground(() -> proxiedManager.acquire(KEY.waitFor(ofSeconds(60))));
    await().until(() -> redis.listKeys().size() == 2);

    proxy.requests.dropConnections();
    proxy.replies.dropConnections();
    held.close();
    sleep(ofMillis(1_500));
    proxy.restore();

    assertThat(waiter.join().isHeld()).isTrue();
  }
}
