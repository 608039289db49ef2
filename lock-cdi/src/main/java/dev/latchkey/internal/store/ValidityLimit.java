package dev.latchkey.internal.store;

/**
 * The time beyond which no lock from one server is valid on this node, whatever its lease. It moves
 * forward while the node is known to the server's registry. Thread-safe.
 */
public interface ValidityLimit {
  /** For a store that cannot lose locks, or does not recover them. */
  ValidityLimit NONE = () -> Long.MAX_VALUE;

  /** Returns the limit on the scheduler's clock. */
  long getEndNanos();

  /** Allows for clock rates that differ by 1%, and for the store's millisecond resolution. */
  static long subtractDrift(long durationNanos) {
    return durationNanos - durationNanos / 100 - 2_000_000;
  }
}
