package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerFaultsTest extends SingleServerTestBase {
  private static final String SHORT_GRACE = "redis.restart-grace=3s";

  @Test
  void reportsStoppedServerAsUnavailable() {
    LockManager manager = managers.connectManager(redis.getAddress());

    redis.kill();

    assertThatThrownBy(() -> manager.tryAcquire(KEY.waitFor(ofMillis(300))))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining(redis.getAddress());
  }

  @Test
  void failsConcurrentCallersWithinOneTimeoutOnSuspendedServer() {
    LockManager manager = managers.connectManager(redis.getAddress(), "redis.timeout=1s");
    redis.suspend();
    long startNanos = System.nanoTime();

    ManagerFixture.runConcurrently(
        200,
        i ->
            assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("k" + i % 50)))
                .isInstanceOf(LockUnavailableException.class));

    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(ofMillis(2_900));
    redis.resume();
    awaitNoKeys();
  }

  @Test
  void opensWhileRedisIsDownAndReconnects() {
    redis.kill();
    LockManager manager = managers.openManager(redis.getAddress());
    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class);

    redis.restart();

    assertThat(manager.call(KEY, () -> "ran")).isEqualTo("ran");
  }

  @ParameterizedTest
  @ValueSource(strings = {"restarted empty", "restarted from a snapshot", "flushed"})
  void delaysGrantsAfterDataLossUntilPreviousLeaseIsInvalid(String fault) {
    LockManager holder = managers.connectManager(proxy.getAddress(), SHORT_GRACE);
    LockManager contender = managers.connectManager(redis.getAddress(), SHORT_GRACE);
    if (fault.endsWith("snapshot")) {
      redis.sendCommand("SAVE");
    }
    LockHandle first = holder.acquire(KEY);
    proxy.partition();

    if (fault.equals("flushed")) {
      redis.sendCommand("FLUSHALL");
    } else {
      redis.restart();
    }

    try (LockHandle second = contender.acquire(KEY)) {
      assertThat(first.isHeld()).isFalse();
      assertThat(second.token()).isGreaterThan(first.token());
    }
  }

  @Test
  void reportsWaitTimeoutDuringRestartGraceAsUnavailable() {
    managers.connectManager(proxy.getAddress());
    LockManager manager = managers.connectManager(redis.getAddress());
    proxy.partition();

    redis.sendCommand("FLUSHALL");

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("lock.redis.restart-grace");
  }

  @Test
  void detectsDeletedKeyAtRenewalOrRelease() {
    LockManager manager = managers.connectManager(redis.getAddress());
    LockHandle renewed = manager.acquire(KEY.lease(ofMillis(900)));
    redis.sendCommand("DEL", "lock:k");
    assertThat(renewed.whenLost()).succeedsWithin(ofSeconds(5));

    assertThatThrownBy(() -> manager.run(KEY, () -> redis.sendCommand("DEL", "lock:k")))
        .isInstanceOf(LockLostException.class)
        .hasMessageContaining("deleted");
  }

  @Test
  void reloadsFlushedScriptTransparently() {
    LockManager manager = managers.connectManager(redis.getAddress());

    redis.sendCommand("SCRIPT", "FLUSH");

    assertThat(isKeyFree(manager, "k")).isTrue();
  }

  @Test
  void refusesGrantsButReleasesWhenOutOfMemory() {
    LockManager manager = managers.connectManager(redis.getAddress());
    LockHandle held = manager.acquire(KEY);

    redis.sendCommand("CONFIG", "SET", "maxmemory", "1");

    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("other")))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("OOM");
    held.close();
    assertThat(redis.listKeys()).isEmpty();
  }

  @Test
  void rejectsUnsafeEvictionPolicyWithRemedy() {
    redis.sendCommand("CONFIG", "SET", "maxmemory", "100mb");
    redis.sendCommand("CONFIG", "SET", "maxmemory-policy", "volatile-lru");

    assertThatThrownBy(() -> managers.openManager(redis.getAddress()).acquire(KEY.waitForever()))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContainingAll("volatile-lru", "noeviction", "lock.redis.allow-eviction");
    assertThat(
            isKeyFree(managers.openManager(redis.getAddress(), "redis.allow-eviction=true"), "k"))
        .isTrue();
  }

  @Test
  void refusesGrantsButReleasesWhenEvictionIsEnabledLater() {
    LockManager manager = managers.connectManager(redis.getAddress());
    LockHandle held = manager.acquire(KEY);

    redis.sendCommand("CONFIG", "SET", "maxmemory", "100mb");
    redis.sendCommand("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    sleep(ofMillis(150));

    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("other")))
        .hasMessageContaining("allkeys-lru");
    held.close();
    assertThat(redis.listKeys()).isEmpty();
    redis.sendCommand("CONFIG", "SET", "maxmemory-policy", "noeviction");
    sleep(ofMillis(150));
    assertThat(isKeyFree(manager, "k")).isTrue();
  }

  @Test
  void detectsRestartFromPostFlushSnapshotOnNewManager() {
    LockManager holder = managers.connectManager(proxy.getAddress(), SHORT_GRACE);
    redis.sendCommand("FLUSHALL");
    holder.acquire(KEY).close();
    redis.sendCommand("SAVE");
    LockHandle first = holder.acquire(KEY);
    proxy.partition();

    redis.restart();

    try (LockHandle second = managers.openManager(redis.getAddress(), SHORT_GRACE).acquire(KEY)) {
      assertThat(first.isHeld()).isFalse();
    }
  }

  @Test
  void reportsReadOnlyServerAsUnavailableForHeldKey() {
    LockManager manager = managers.connectManager(redis.getAddress(), SHORT_GRACE);
    managers.connectManager(redis.getAddress()).acquire(KEY.lease(ofSeconds(3)).renew(false));

    redis.sendCommand("REPLICAOF", "127.0.0.1", PortAllocator.findFreePort());

    // The first error closes the connection, which fails any other request that is using it.
    await()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContaining("not a primary"));
    redis.sendCommand("REPLICAOF", "NO", "ONE");
    assertThat(manager.call(KEY.waitFor(ofSeconds(30)), () -> "ran")).isEqualTo("ran");
  }

  @Test
  void reportsLoadingServerAsUnavailableAndRecovers() {
    try (RedisServer slowServer =
        new RedisServer(
            "--key-load-delay",
            "2000",
            "--loading-process-events-interval-bytes",
            "1024",
            "--rdbcompression",
            "no")) {
      LockManager manager = managers.connectManager(slowServer.getAddress(), SHORT_GRACE);
      slowServer.sendCommand(
          "EVAL", "for i = 1, 1500 do redis.call('SET', i, string.rep('x', 1024)) end", 0);
      slowServer.sendCommand("SAVE");
      slowServer.kill();

      CompletableFuture<Boolean> loaded =
          ManagerFixture.runInBackground(
              () -> {
                slowServer.restart();
                return true;
              });

      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
                      .isInstanceOf(LockUnavailableException.class)
                      .hasMessageContaining("LOADING"));
      assertThat(manager.call(KEY.waitFor(ofSeconds(30)), () -> "ran")).isEqualTo("ran");
      loaded.join();
    }
  }
}
