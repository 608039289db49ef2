package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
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
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import io.netty.util.internal.InternalThreadLocalMap;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResourcesTest extends SingleServerTestBase {
  @Test
  void batchesConcurrentCallersAndSendsNothingForReentry() {
    LockManager manager = managers.connectManager(redis.getAddress());
    long initialScriptCallCount = redis.readInfoField("cmdstat_evalsha");
    manager.run(KEY, () -> manager.run(KEY, () -> {}));
    assertThat(redis.readInfoField("cmdstat_evalsha") - initialScriptCallCount).isEqualTo(2);

    runConcurrently(
        500,
        i ->
            IntStream.range(0, 10)
                .forEach(round -> manager.run(LockRequest.of("k" + i), () -> {})));

    assertThat(redis.readInfoField("cmdstat_evalsha") - initialScriptCallCount)
        .as("calls for 10,000 operations")
        .isLessThan(2_500);
  }

  /** A container's threads outlive a WAR, and would keep its class loader through Netty's map. */
  @Test
  void leavesNoNettyThreadLocalOnCallerThread() throws Exception {
    try (RedisDeployment deployment = new ReplicatedDeployment("master-replica", 1, false);
        ExecutorService threads = Executors.newCachedThreadPool()) {
      LockManager manager =
          managers.connectManager(deployment, "redis.timeout=30s", "redis.replicas=1");
      RedisServer primary = deployment.getServers().getFirst();
      List<Future<Object>> threadLocalMaps = new ArrayList<>();
      deployment.getServers().getLast().suspend();
      // Each waits for the replica, so the next needs another connection.
      for (int i = 1; i <= 3; i++) {
        int callerCount = i;
        threadLocalMaps.add(
            threads.submit(
                () -> {
                  manager.run(LockRequest.of("k" + callerCount), () -> {});
                  return InternalThreadLocalMap.getIfSet();
                }));
        await().until(() -> primary.listKeys().size() == callerCount);
      }
      deployment.getServers().getLast().resume();

      for (Future<Object> threadLocalMap : threadLocalMaps) {
        assertThat(threadLocalMap.get()).isNull();
      }
    }
  }

  @Test
  void acquiresThousandFreeKeysInUnderTenScriptCalls() {
    LockManager manager = managers.connectManager(proxy.getAddress());
    proxy.requests.setDelay(ofMillis(50));
    long initialScriptCallCount = redis.readInfoField("cmdstat_evalsha");

    try (LockHandle handle =
        manager.acquire(
            LockRequest.of(IntStream.range(0, 1_000).mapToObj(i -> "k" + i).toList()))) {
      assertThat(redis.readInfoField("cmdstat_evalsha") - initialScriptCallCount).isLessThan(10);
      assertThat(redis.listKeys()).hasSize(1_000);
    }
  }

  @Test
  void leavesNoKeysOrRequestsAfterRandomInterrupts() {
    List<LockManager> twoManagers =
        List.of(
            managers.connectManager(redis.getAddress()),
            managers.connectManager(redis.getAddress()));
    AtomicInteger interrupted = new AtomicInteger();

    runConcurrently(
        8,
        worker -> {
          Random random = new Random(worker);
          for (int i = 0; i < 250; i++) {
            LockRequest request = LockRequest.of("k" + random.nextInt(4)).lease(ofMillis(900));
            Thread caller =
                Thread.ofPlatform()
                    .start(
                        () -> {
                          try {
                            twoManagers.get(worker % 2).acquire(request).close();
                          } catch (LockInterruptedException e) {
                            interrupted.incrementAndGet();
                          }
                        });
            LockSupport.parkNanos(random.nextLong(500_000));
            caller.interrupt();
            await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(1))
                .until(() -> !caller.isAlive());
          }
        });

    assertThat(interrupted).hasValueGreaterThan(100);
    awaitNoKeys();
    // Each heartbeat sends one ZCOUNT.
    long heartbeatCount = redis.readInfoField("cmdstat_zcount");
    long scriptCallCount = redis.readInfoField("cmdstat_evalsha");
    sleep(ofSeconds(1));
    assertThat(redis.readInfoField("cmdstat_evalsha") - scriptCallCount)
        .as("only heartbeats")
        .isLessThanOrEqualTo(redis.readInfoField("cmdstat_zcount") - heartbeatCount);
  }

  @Test
  void retainsNoMemoryForReleasedKeys() {
    LockManager manager = managers.connectManager(redis.getAddress());
    try (LockHandle held = manager.acquire(KEY.lease(ofSeconds(3)))) {
      lockDistinctKeys(manager, "warm", 100);
      long baselineHeapBytes = measureUsedHeapBytes();

      lockDistinctKeys(manager, "key", 1_000);

      assertThat(measureUsedHeapBytes() - baselineHeapBytes)
          .as("growth over 100,000 keys")
          .isLessThan(2_000_000);
      assertThat(redis.listKeys()).containsExactly("lock:k");
      sleep(ofSeconds(3));
      assertThat(held.isHeld()).isTrue();
    }
  }

  @Test
  void failsWaiterAndAwaitsHolderOnShutdown() {
    RedisLockManager manager = managers.connectManager(redis.getAddress(), "shutdown-timeout=60s");
    LockHandle holder = manager.acquire(KEY);
    CompletableFuture<LockHandle> waiter =
        manager.acquireAsync(KEY.waitForever()).toCompletableFuture();

    CompletableFuture<Boolean> closing =
        runInBackground(
            () -> {
              manager.close();
              return true;
            });

    assertThat(waiter)
        .failsWithin(ofSeconds(5))
        .withThrowableThat()
        .withCauseInstanceOf(LockUnavailableException.class);
    assertThat(holder.isHeld()).isTrue();
    assertThat(closing).isNotDone();
    holder.close();
    assertThat(closing).succeedsWithin(ofSeconds(10));
    assertThat(redis.listKeys()).isEmpty();
    assertThatThrownBy(() -> manager.acquire(KEY))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("shutting down");
  }

  @Test
  void signalsLossToHolderAtShutdownTimeout() {
    RedisLockManager manager =
        managers.connectManager(redis.getAddress(), "shutdown-timeout=100ms");
    LockHandle holder = manager.acquire(KEY);

    manager.close();

    assertThat(holder.whenLost()).succeedsWithin(ofSeconds(5));
    holder.close();
    assertThat(isKeyFree(managers.openManager(redis.getAddress()), "k")).isTrue();
  }

  @Test
  void leavesNoThreadOrConnectionAfterClose() {
    long connections = redis.readInfoField("connected_clients");
    Set<Thread> initialThreads = Thread.getAllStackTraces().keySet();

    for (int i = 0; i < 3; i++) {
      managers.connectManager(redis.getAddress()).close();
      managers.openManager(redis.getAddress()).close();
    }

    await()
        .untilAsserted(
            () ->
                assertThat(redis.readInfoField("connected_clients"))
                    .as("%s", redis.sendCommand("CLIENT", "LIST"))
                    .isEqualTo(connections));
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !initialThreads.contains(thread))
                    .extracting(Thread::getName)
                    .noneMatch(name -> name.matches("latchkey.*|redisson.*")));
  }

  private static void lockDistinctKeys(LockManager manager, String name, int keysPerWorker) {
    runConcurrently(
        100,
        worker ->
            IntStream.range(0, keysPerWorker)
                .forEach(i -> manager.run(LockRequest.of(name + worker + ":" + i), () -> {})));
  }

  private static long measureUsedHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
