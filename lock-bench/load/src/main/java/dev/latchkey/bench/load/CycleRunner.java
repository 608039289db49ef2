package dev.latchkey.bench.load;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * Runs callers that repeat a cycle in a closed loop, and records each cycle's latency. The first
 * exception stops all callers and fails the measurement.
 */
public final class CycleRunner {
  private static final int STOP_TIMEOUT_SECONDS = 60;
  private static final double PAUSE_POLL_SECONDS = 0.01;
  private static final int MAX_PAUSE_POLLS = 1_000;

  /** One iteration of a caller's loop, usually an acquire and a release. */
  @FunctionalInterface
  public interface Cycle {
    void run() throws Exception;
  }

  private final Recorder latencyRecorder = createLatencyRecorder();
  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
  private final CountDownLatch failureSignal = new CountDownLatch(1);
  private final Semaphore stoppedCallers = new Semaphore(0);

  /** Incomplete while the callers are paused. */
  private volatile CompletableFuture<Boolean> resumeSignal =
      CompletableFuture.completedFuture(true);

  private int callerCount;
  private volatile boolean running = true;

  /** Returns a recorder of nanoseconds with a fixed range, so that recording never allocates. */
  static Recorder createLatencyRecorder() {
    return new Recorder(HOURS.toNanos(1), 2);
  }

  /** Starts a caller that repeats {@code cycle} on its own thread. */
  public void startCaller(Thread.Builder threadBuilder, Cycle cycle) {
    callerCount++;
    threadBuilder.start(
        () -> {
          try {
            while (running && resumeSignal.join()) {
              runTimedCycle(cycle);
            }
          } catch (Throwable e) {
            recordFailure(e);
          }
          stoppedCallers.release();
        });
  }

  /** Starts a non-blocking caller, which begins each cycle when the previous one completes. */
  void startAsyncCaller(Supplier<CompletionStage<?>> cycle) {
    callerCount++;
    startAsyncCycle(cycle);
  }

  /** Runs {@code cycle} once on a new thread, untimed. {@link #stopCallers} does not await it. */
  void startSingleCycle(Thread.Builder threadBuilder, Cycle cycle) {
    threadBuilder.start(
        () -> {
          try {
            cycle.run();
          } catch (Throwable e) {
            recordFailure(e);
          }
        });
  }

  /** Blocks for {@code seconds} while the callers run, and throws as soon as a cycle fails. */
  public void runForSeconds(double seconds) throws InterruptedException {
    if (failureSignal.await((long) (seconds * 1e9), NANOSECONDS)) {
      throw new IllegalStateException("A cycle failed: " + firstFailure.get(), firstFailure.get());
    }
  }

  private void throwIfFailed() throws InterruptedException {
    runForSeconds(0);
  }

  /** Stops each caller after its current cycle, and waits until all have stopped. */
  public void stopCallers() throws InterruptedException {
    requestStop();
    if (!stoppedCallers.tryAcquire(callerCount, STOP_TIMEOUT_SECONDS, SECONDS)) {
      throw new IllegalStateException(
          "Only %d of %d callers stopped within %d s."
              .formatted(stoppedCallers.availablePermits(), callerCount, STOP_TIMEOUT_SECONDS),
          firstFailure.get());
    }
    throwIfFailed();
  }

  /** Stops each caller after its current cycle, without waiting. */
  void requestStop() {
    running = false;
    resumeCallers();
  }

  /** Pauses each caller after its current cycle, until {@link #resumeCallers}. */
  void requestPause() {
    resumeSignal = new CompletableFuture<>();
  }

  /** Waits until all callers are paused, for at most 10 s. */
  void awaitPause() throws InterruptedException {
    for (int i = 0;
        i < MAX_PAUSE_POLLS && resumeSignal.getNumberOfDependents() < callerCount;
        i++) {
      runForSeconds(PAUSE_POLL_SECONDS);
    }
  }

  void resumeCallers() {
    resumeSignal.complete(true);
  }

  /**
   * Returns the latencies, in nanoseconds, of the cycles completed since the previous call.
   *
   * @param recycledHistogram the result of the previous call, to avoid an allocation, or null
   */
  Histogram drainLatencies(@Nullable Histogram recycledHistogram) {
    return latencyRecorder.getIntervalHistogram(recycledHistogram);
  }

  // A separate method, so that the JIT compiles it normally and not only by on-stack replacement.
  private void runTimedCycle(Cycle cycle) throws Exception {
    long startNanos = System.nanoTime();
    cycle.run();
    latencyRecorder.recordValue(System.nanoTime() - startNanos);
  }

  private void startAsyncCycle(Supplier<CompletionStage<?>> cycle) {
    if (!running) {
      stoppedCallers.release();
      return;
    }
    long startNanos = System.nanoTime();
    cycle
        .get()
        .thenCompose(
            unused -> {
              latencyRecorder.recordValue(System.nanoTime() - startNanos);
              return resumeSignal;
            })
        .thenRun(() -> startAsyncCycle(cycle))
        .exceptionally(
            failure -> {
              recordFailure(failure);
              stoppedCallers.release();
              return null;
            });
  }

  private void recordFailure(Throwable cause) {
    firstFailure.compareAndSet(null, cause);
    running = false;
    failureSignal.countDown();
  }
}
