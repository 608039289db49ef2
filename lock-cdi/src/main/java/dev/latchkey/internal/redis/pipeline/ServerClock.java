package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** Bounds the offset of a server's wall clock from this node's monotonic clock. Thread-safe. */
final class ServerClock {
  /** Smaller jumps fit in the drift margin of a default lease. */
  private static final long JUMP_TOLERANCE_MILLIS = 50;

  private volatile long minOffsetMillis;

  private volatile long maxOffsetMillis = Long.MAX_VALUE / 2;

  /** Guarded by this. */
  private long maxOffsetSampledNanos;

  /**
   * Records the server's time in a reply, and returns whether its clock has jumped forward since
   * the earlier replies. A slow reply only widens the bounds, so it is never taken for a jump.
   */
  synchronized boolean recordSample(long serverMillis, long sentNanos, long receivedNanos) {
    long driftMillis = NANOSECONDS.toMillis(receivedNanos - maxOffsetSampledNanos) / 100;
    long expectedMaxMillis = maxOffsetMillis + driftMillis;
    long sampleMaxMillis = serverMillis - NANOSECONDS.toMillis(sentNanos) + 1;
    minOffsetMillis = serverMillis - NANOSECONDS.toMillis(receivedNanos) - 1;
    boolean hasJumped = minOffsetMillis > expectedMaxMillis + JUMP_TOLERANCE_MILLIS;
    if (hasJumped || sampleMaxMillis <= expectedMaxMillis) {
      maxOffsetMillis = sampleMaxMillis;
      maxOffsetSampledNanos = receivedNanos;
    }
    return hasJumped;
  }

  long getMaxOffsetMillis() {
    return maxOffsetMillis;
  }

  /**
   * Returns how far this clock is certainly ahead of one with {@code otherMaxOffsetMillis}, or 0.
   */
  long getLeadMillis(long otherMaxOffsetMillis) {
    return minOffsetMillis > otherMaxOffsetMillis ? minOffsetMillis - otherMaxOffsetMillis : 0;
  }

  /** Returns a server time that will have been reached at {@code timeNanos}. */
  long toServerMillis(long timeNanos) {
    return NANOSECONDS.toMillis(timeNanos) + minOffsetMillis;
  }
}
