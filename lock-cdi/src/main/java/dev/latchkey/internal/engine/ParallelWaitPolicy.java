package dev.latchkey.internal.engine;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Decides when an acquisition waits for its remaining keys in parallel. Waiting in key order cannot
 * deadlock, but with many contended keys the waits add up to more than the timeout. A parallel wait
 * can form a cycle with another caller, so it has a time limit, which doubles on each use.
 */
final class ParallelWaitPolicy {
  /**
   * With fewer remaining keys, they are awaited in parallel only if the projected wait exceeds 3/4
   * of the remaining timeout.
   */
  private static final int LARGE_KEY_COUNT = 12;

  /**
   * The maximum parallel wait, and the projected sequential wait above which {@link
   * #LARGE_KEY_COUNT} or more keys are awaited in parallel.
   */
  private static final long MAX_WAIT_NANOS = SECONDS.toNanos(5);

  private long orderedWaitTotalNanos;
  private int orderedWaitCount;
  private long lastParallelWaitNanos;

  void recordOrderedWait(long waitNanos) {
    orderedWaitTotalNanos += waitNanos;
    orderedWaitCount++;
  }

  /** Returns how long to wait for all remaining keys in parallel, or 0 to go on in order. */
  long computeNextParallelWaitNanos(int remainingKeyCount, long remainingTimeNanos) {
    if (orderedWaitCount == 0 || remainingKeyCount < 2) {
      return 0;
    }
    long meanWaitNanos = orderedWaitTotalNanos / orderedWaitCount;
    long orderedWaitLimitNanos =
        remainingKeyCount < LARGE_KEY_COUNT
            ? remainingTimeNanos / 4 * 3
            : Math.min(remainingTimeNanos / 2, MAX_WAIT_NANOS);
    if (meanWaitNanos <= orderedWaitLimitNanos / remainingKeyCount) {
      return 0;
    }
    lastParallelWaitNanos =
        Math.min(2 * Math.max(meanWaitNanos, lastParallelWaitNanos), MAX_WAIT_NANOS);
    return lastParallelWaitNanos;
  }
}
