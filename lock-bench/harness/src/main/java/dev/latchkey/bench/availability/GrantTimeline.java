package dev.latchkey.bench.availability;

import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;

/** The times of grants, as values of {@link System#nanoTime}. Thread-safe. */
final class GrantTimeline {
  private final NavigableSet<Long> grantTimesNanos = new ConcurrentSkipListSet<>();

  void recordGrant(long timeNanos) {
    grantTimesNanos.add(timeNanos);
  }

  /** Returns the longest interval without a grant between the two times, in seconds. */
  double computeLongestGapSeconds(long startNanos, long endNanos) {
    long longestGapNanos = 0;
    long previousNanos = startNanos;
    for (long grantNanos : grantTimesNanos.subSet(startNanos, endNanos)) {
      longestGapNanos = Math.max(longestGapNanos, grantNanos - previousNanos);
      previousNanos = grantNanos;
    }
    return Math.max(longestGapNanos, endNanos - previousNanos) / 1e9;
  }
}
