package dev.latchkey.bench.load;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.latchkey.bench.load.CycleRunner.Cycle;
import dev.latchkey.bench.load.LockClient.AsyncLockExecutor;
import dev.latchkey.bench.load.LockClient.LockExecutor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a closed-loop {@link Workload} on two clients. If no key is shared, the second client only
 * verifies mutual exclusion.
 */
public final class LoadGenerator {
  /** Callers resume simultaneously after a pause, and need this long to desynchronize. */
  private static final double RAMP_UP_SECONDS = 0.2;

  /** After a measurement, one in this many background locks is verified to be still held. */
  private static final int BACKGROUND_CHECK_STRIDE = 50;

  private record ExecutorId(int clientIndex, LockKind kind, List<String> keys) {}

  private final Workload workload;
  private final List<LockClient> clients;
  private final CycleRunner runner = new CycleRunner();
  private final ExclusionChecker exclusionChecker;
  private final @Nullable FairnessRecorder fairnessRecorder;

  /** Waits until both clients are connected, and acquires the workload's background locks. */
  public LoadGenerator(Workload workload, LockClient firstClient, LockClient secondClient)
      throws InterruptedException {
    this.workload = workload;
    this.clients = List.of(firstClient, secondClient);
    // Some libraries connect lazily, which would shorten their warm-up.
    for (LockClient client : clients) {
      client.createExecutor(LockKind.EXCLUSIVE, List.of("connected")).executeWithLock(() -> {});
    }
    this.exclusionChecker = new ExclusionChecker(workload, secondClient);
    this.fairnessRecorder = workload.isExclusiveHotKey() ? new FairnessRecorder(workload) : null;
    streamBackgroundKeys(1).forEach(firstClient::acquireBackgroundLock);
  }

  /** Starts one thread per caller. */
  public void startCallers() {
    Map<ExecutorId, LockExecutor> executorCache = new HashMap<>();
    // Create all cycles first, so that running callers do not slow down the creation of the rest.
    List<Cycle> cycles =
        IntStream.range(0, workload.callerCount())
            .mapToObj(callerIndex -> createCycle(callerIndex, executorCache))
            .toList();
    for (Cycle cycle : cycles) {
      runner.startCaller(
          workload.virtualThreads() ? Thread.ofVirtual() : Thread.ofPlatform().daemon(), cycle);
    }
  }

  /** Starts non-blocking callers, each on its own key. */
  public void startAsyncCallers() {
    for (int callerIndex = 0; callerIndex < workload.callerCount(); callerIndex++) {
      List<String> keys = workload.createKeySequence(callerIndex).getFirst();
      AsyncLockExecutor executor = clients.getFirst().createAsyncExecutor(keys.getFirst());
      Runnable criticalSection =
          exclusionChecker.wrapWithChecks(LockKind.EXCLUSIVE, keys, this::simulateWork);
      runner.startAsyncCaller(() -> executor.executeWithLock(criticalSection));
    }
  }

  public void runWarmUp(TimingConfig timing) throws InterruptedException {
    JitWarmUp.runBursts(runner, timing);
  }

  /** Lets the callers run for {@code seconds} without measuring them. */
  public void runUnmeasured(double seconds) throws InterruptedException {
    runner.runForSeconds(seconds);
  }

  /** Measures the callers for {@code seconds}, with heap allocation and {@code extraCounters}. */
  public Sample measureCycles(double seconds, List<CumulativeCounters> extraCounters)
      throws InterruptedException {
    runner.resumeCallers();
    runner.runForSeconds(RAMP_UP_SECONDS);
    List<CumulativeCounters> counters =
        Stream.concat(extraCounters.stream(), Stream.of(CumulativeCounters.ALLOCATION)).toList();
    long compilationStartMillis = JitWarmUp.getCompilationMillis();
    if (fairnessRecorder != null) {
      fairnessRecorder.resetStatistics();
    }
    Sample sample = CycleSampler.measureCycles(runner, seconds, counters);
    double compilationSeconds = (JitWarmUp.getCompilationMillis() - compilationStartMillis) / 1e3;
    sample = sample.withMetric(Metric.JIT_PERCENT, 100 * compilationSeconds / seconds);
    streamBackgroundKeys(BACKGROUND_CHECK_STRIDE).forEach(exclusionChecker::requireHeld);
    return fairnessRecorder == null ? sample : fairnessRecorder.addMetrics(sample);
  }

  /** Pauses the callers until the next {@link #measureCycles}. */
  public void pauseCallers() throws InterruptedException {
    runner.requestPause();
    runner.awaitPause();
  }

  public void stopCallers() throws InterruptedException {
    try (exclusionChecker) {
      runner.stopCallers();
    }
  }

  private Cycle createCycle(int callerIndex, Map<ExecutorId, LockExecutor> executorCache) {
    int clientIndex = workload.getClientIndex(callerIndex);
    LockKind kind = workload.getLockKind(callerIndex);
    List<List<String>> keySequence = workload.createKeySequence(callerIndex);
    LockExecutor[] executors =
        keySequence.stream()
            .map(
                keys ->
                    executorCache.computeIfAbsent(
                        new ExecutorId(clientIndex, kind, keys),
                        unused -> clients.get(clientIndex).createExecutor(kind, keys)))
            .toArray(LockExecutor[]::new);
    Runnable criticalSection =
        () -> {
          if (fairnessRecorder != null) {
            fairnessRecorder.recordGrant(callerIndex);
          }
          simulateWork();
        };
    Runnable[] checkedSections =
        keySequence.stream()
            .map(keys -> exclusionChecker.wrapWithChecks(kind, keys, criticalSection))
            .toArray(Runnable[]::new);
    return new Cycle() {
      private int sequenceIndex;

      @Override
      public void run() throws InterruptedException {
        sequenceIndex = (sequenceIndex + 1) % executors.length;
        if (fairnessRecorder != null) {
          fairnessRecorder.recordRequest(callerIndex);
        }
        executors[sequenceIndex].executeWithLock(checkedSections[sequenceIndex]);
      }
    };
  }

  private void simulateWork() {
    if (workload.workMicros() > 0) {
      long endNanos = System.nanoTime() + MICROSECONDS.toNanos(workload.workMicros());
      while (endNanos - System.nanoTime() > 0) {
        Thread.onSpinWait();
      }
    }
  }

  private Stream<String> streamBackgroundKeys(int stride) {
    return IntStream.iterate(0, i -> i < workload.backgroundLockCount(), i -> i + stride)
        .mapToObj(i -> "background:" + i);
  }
}
