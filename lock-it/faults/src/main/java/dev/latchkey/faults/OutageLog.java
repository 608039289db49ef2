package dev.latchkey.faults;

import java.util.ArrayList;
import java.util.List;

/**
 * The periods in which a fault stopped a worker or disconnected it from Redis, so that it could not
 * maintain its {@code holdAtLeast} keys. Times are {@link System#nanoTime} values.
 */
final class OutageLog {
  private record Outage(int workerIndex, long startNanos, long endNanos) {}

  private final List<Outage> outages = new ArrayList<>();

  void addOutage(int workerIndex, long startNanos, long endNanos) {
    outages.add(new Outage(workerIndex, startNanos, endNanos));
  }

  /** Returns whether an outage of the worker overlaps {@code startNanos} to {@code endNanos}. */
  boolean hasOutage(int workerIndex, long startNanos, long endNanos) {
    return outages.stream()
        .anyMatch(
            outage ->
                outage.workerIndex() == workerIndex
                    && outage.startNanos() <= endNanos
                    && outage.endNanos() >= startNanos);
  }
}
