package dev.latchkey.internal.util;

import java.util.concurrent.CompletableFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The clock, timers and threads of one manager. Tests inject a manual implementation. */
public interface Scheduler extends AutoCloseable {
  /** Represents an unlimited duration. Adding it to any time does not overflow. */
  long FOREVER_NANOS = TimeUnit.DAYS.toNanos(50 * 365);

  /** Returns the monotonic time. It is positive, and comparable among the schedulers of a JVM. */
  long nowNanos();

  /** Runs a short, non-blocking task when {@link #nowNanos} reaches {@code timeNanos}. */
  Timer scheduleAt(long timeNanos, Runnable task);

  /** Returns a future that completes after {@code delayNanos}. Dependent stages must not block. */
  default CompletableFuture<Boolean> completeAfter(long delayNanos) {
    CompletableFuture<Boolean> delay = new CompletableFuture<>();
    scheduleAt(nowNanos() + delayNanos, () -> delay.complete(true));
    return delay;
  }

  /** Runs a short, non-blocking task on another thread, also after {@link #close}. */
  default void executeSoon(Runnable task) {
    dispatch(task);
  }

  /** Runs a task that may block or call user code, on a thread of its own. */
  void dispatch(Runnable task);

  /**
   * Like {@link #dispatch}, but starts the task even while all virtual thread carriers are busy.
   */
  default void dispatchUrgently(Runnable task) {
    dispatch(task);
  }

  /** Returns a random number from 0 (inclusive) to {@code bound} (exclusive). */
  long nextRandom(long bound);

  @Override
  void close();

  /** Converts {@code duration} to nanoseconds, capped at {@link #FOREVER_NANOS}. */
  static long toNanos(Duration duration) {
    return Math.min(NANOSECONDS.convert(duration), FOREVER_NANOS);
  }

  /** A scheduled task. */
  interface Timer {
    /** A placeholder for no task. */
    Timer NONE = () -> {};

    /** Cancels the task, unless it has already started. */
    void cancel();
  }
}
