package dev.latchkey.internal.telemetry;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockInterruptedException;
import dev.latchkey.LockLostEvent;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.bootstrap.LockEngineFactory;
import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.engine.AcquireStatus;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.engine.LockEventListener;
import dev.latchkey.internal.scope.DefaultLockManager;
import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.scope.TransactionAdapter;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.util.EventLoopDetector;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Verifies the statistics for every outcome of a wait and of a hold. */
class MetricsRecorderTest {
  @AutoClose private static final RedisServer REDIS = new RedisServer();

  @AutoClose
  private final LockEngine engine =
      LockEngineFactory.createEngine(
              ManagerConfig.readFrom(
                  PropertySource.of(
                      Map.of(
                          "lock.redis.address",
                          REDIS.getAddress(),
                          "lock.redis.trust-empty-store",
                          "true",
                          "lock.shutdown-timeout",
                          "0")),
                  ""))
          .engine();

  private final LockManager locks =
      new DefaultLockManager(
          engine, new ScopeStack(TransactionAdapter.NONE), EventLoopDetector.NONE);
  private final StatisticsRegistry statistics = new StatisticsRegistry();
  private final List<LockLostEvent> lossEvents = new CopyOnWriteArrayList<>();

  private MetricsRecorder installRecorder(TelemetryExporter exporter) {
    MetricsRecorder recorder = new MetricsRecorder("", exporter, lossEvents::add);
    statistics.registerRecorder("", recorder);
    engine.setEventListener(recorder);
    return recorder;
  }

  private static LockRequest createRequest(String... keys) {
    return LockRequest.of(keys).template("t").waitForever();
  }

  private TemplateStats getFirstTemplateStats() {
    return statistics.getTemplateStats("").getFirst();
  }

  /** Waits until the non-zero counters equal {@code expected}, such as "grants=1 held=1". */
  private void awaitCounters(String expected) {
    await()
        .pollDelay(ZERO)
        .pollInterval(ofMillis(5))
        .atMost(ofSeconds(30))
        .untilAsserted(
            () -> {
              TemplateStats stats = getFirstTemplateStats();
              String actual =
                  "grants=%d busy=%d unavailable=%d lost=%d held=%d waiting=%d waits=%d holds=%d"
                      .formatted(
                          stats.grants(),
                          stats.busy(),
                          stats.unavailable(),
                          stats.lost(),
                          stats.held(),
                          stats.waiting(),
                          stats.waitMillis().count(),
                          stats.holdMillis().count());
              assertThat(actual.replaceAll(" ?\\w+=0\\b", "").strip()).isEqualTo(expected);
            });
  }

  @Test
  void countsOneWaitPerCallAndOneGrantPerKey() {
    installRecorder(TelemetryExporter.NONE);
    LockHandle handle = locks.acquire(createRequest("a", "b", "c"));
    awaitCounters("grants=3 held=3 waits=1");
    handle.close();
    handle.close();
    awaitCounters("grants=3 waits=1 holds=3");
  }

  @Test
  void doesNotCountReentry() {
    installRecorder(TelemetryExporter.NONE);
    locks.run(
        createRequest("a"),
        () -> {
          locks.run(createRequest("a"), () -> {});
          awaitCounters("grants=1 held=1 waits=1");
        });
    awaitCounters("grants=1 waits=1 holds=1");
  }

  @Test
  void doesNotCountRolledBackKeysAsGrants() {
    installRecorder(TelemetryExporter.NONE);
    try (LockHandle unused = locks.acquire(createRequest("b"))) {
      assertThat(locks.tryAcquire(createRequest("a", "b", "c").waitFor(ofMillis(30)))).isEmpty();
    }
    awaitCounters("grants=1 busy=1 waits=2 holds=1");
    assertThat(getFirstTemplateStats().waitMillis().max()).isGreaterThanOrEqualTo(30);
  }

  @Test
  void countsInterruptCancellationAndPermitMismatchOnlyAsWaits() {
    installRecorder(TelemetryExporter.NONE);
    try (LockHandle unused = locks.acquire(createRequest("a"))) {
      CompletableFuture<LockHandle> pendingHandle =
          locks.acquireAsync(createRequest("a")).toCompletableFuture();
      Thread caller = Thread.currentThread();
      Thread.startVirtualThread(
          () -> {
            awaitCounters("grants=1 held=1 waiting=2 waits=1");
            pendingHandle.cancel(false);
            caller.interrupt();
          });
      assertThatExceptionOfType(LockInterruptedException.class)
          .isThrownBy(() -> locks.acquire(createRequest("a").waitFor(ofSeconds(40))));
      assertThat(Thread.interrupted()).isTrue();
      assertThatExceptionOfType(LockException.class)
          .isThrownBy(() -> locks.acquire(createRequest("a").permits(2)))
          .withMessageContaining("permits");
    }
    awaitCounters("grants=1 waits=4 holds=1");
  }

  @Test
  void countsStoreTimeoutAndShutdownAsUnavailable() {
    installRecorder(TelemetryExporter.NONE);
    locks.acquire(createRequest("a")).close();
    REDIS.suspend();
    try {
      assertThatExceptionOfType(LockUnavailableException.class)
          .isThrownBy(() -> locks.acquire(createRequest("suspended").waitFor(ZERO)));
    } finally {
      REDIS.resume();
    }
    engine.rejectNewRequests();
    assertThat(locks.acquireAsync(createRequest("a"))).failsWithin(ofSeconds(30));
    awaitCounters("grants=1 unavailable=2 waits=3 holds=1");
  }

  @Test
  void countsInternalErrorAsWaitButNotAsOutage() {
    MetricsRecorder recorder = installRecorder(TelemetryExporter.NONE);
    LockOptions options =
        engine.createRequest(createRequest("a"), "").keyRequests().getFirst().options();

    recorder.onWaitStarted(options);
    recorder.onRequestFailed(options, AcquireStatus.INTERNAL_ERROR);
    recorder.onWaitEnded(options, AcquireStatus.INTERNAL_ERROR, 1);

    awaitCounters("waits=1");
  }

  @Test
  void recordsAndForwardsLossOnce() {
    installRecorder(TelemetryExporter.NONE);
    LockHandle handle = locks.acquire(createRequest("expiring").maxHold(ofMillis(20)));
    awaitCounters("grants=1 lost=1 waits=1 holds=1");
    handle.close();
    await().until(() -> !lossEvents.isEmpty());
    awaitCounters("grants=1 lost=1 waits=1 holds=1");
    assertThat(lossEvents)
        .containsExactly(
            new LockLostEvent(
                "", "expiring", "t", "", handle.token(), "it reached its maximum hold of 20ms."));
  }

  @Test
  void countsHandOffsAsGrantsAndRecordsOnCallerThreads() {
    Set<Thread> recordingThreads = ConcurrentHashMap.newKeySet();
    Set<Thread> callerThreads = ConcurrentHashMap.newKeySet();
    installRecorder(
        (managerName, template, heldCount, waitingCount) ->
            new TelemetryExporter.Series() {
              @Override
              public void recordWait(AcquireStatus status, long waitedNanos) {
                recordingThreads.add(Thread.currentThread());
              }

              @Override
              public void recordHold(long heldNanos) {
                recordingThreads.add(Thread.currentThread());
              }
            });
    try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
      for (int i = 0; i < 1_000; i++) {
        pool.execute(
            () -> locks.run(createRequest("hot"), () -> callerThreads.add(Thread.currentThread())));
      }
    }
    awaitCounters("grants=1000 waits=1000 holds=1000");
    assertThat(recordingThreads).isEqualTo(callerThreads);
  }

  @Test
  void aggregatesRequestTemplatesAboveLimit() {
    installRecorder(TelemetryExporter.NONE);
    IntStream.range(0, MetricsRecorder.MAX_REQUEST_TEMPLATES + 7)
        .forEach(i -> locks.acquire(createRequest("a").template("key:" + i)).close());
    locks.acquire(LockRequest.of("a")).close();

    assertThat(statistics.getTemplateStats("")).hasSize(MetricsRecorder.MAX_REQUEST_TEMPLATES + 2);
    assertThat(getFirstTemplateStats().template()).isEqualTo("(other)");
    awaitCounters("grants=7 waits=7 holds=7");
    assertThat(statistics.getTemplateStats("").get(1).template()).isEqualTo("(unnamed)");
  }

  @Test
  void listenerExceptionsDoNotAffectLocking() {
    engine.setEventListener(
        (LockEventListener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LockEventListener.class},
                (proxy, method, arguments) -> {
                  throw new NoSuchMethodError(method.getName());
                }));
    try (LockHandle handle = locks.acquire(createRequest("a"))) {
      assertThat(handle.isHeld()).isTrue();
      assertThat(locks.tryAcquire(createRequest("a").waitFor(ZERO))).isEmpty();
    }
    assertThat(
            locks
                .acquireAsync(createRequest("a").maxHold(ofMillis(20)))
                .thenCompose(LockHandle::whenLost))
        .succeedsWithin(ofSeconds(30));
  }
}
