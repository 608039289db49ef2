package dev.latchkey.internal.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A store's reply to an acquire request. */
public sealed interface AcquireReply {
  /** The number of low bits that a store leaves at zero in a token. They count local hand-offs. */
  int HAND_OFF_BITS = 10;

  /** The ticket of an attempt that is not queued. */
  long NO_TICKET = 0;

  /**
   * The attempt holds the key for one lease.
   *
   * @param token the fencing token
   * @param allowsHandOff false if a local hand-off could overtake a fair waiter
   * @param limit bounds the lease's validity
   */
  record Granted(long token, boolean allowsHandOff, ValidityLimit limit) implements AcquireReply {
    /** Creates the grant of a store that has no validity limit. */
    public Granted(long token, boolean allowsHandOff) {
      this(token, allowsHandOff, ValidityLimit.NONE);
    }
  }

  /**
   * Another attempt holds the key, or is ahead in the queue.
   *
   * @param holderId equal for the same holder on all servers of a quorum; may be empty
   * @param holder the holder's node and method, for messages; null if the key has no holder
   * @param retryDelayNanos the time until the reply could change without a wake-up
   * @param ticket the attempt's order in the store's queue, or {@link #NO_TICKET}
   */
  record Busy(
      String holderId,
      @Nullable String holder,
      @Nullable Instant heldSince,
      long retryDelayNanos,
      long ticket)
      implements AcquireReply {}

  /**
   * The key is held with a different {@link LockOptions#maxHolders}, and one side is a semaphore.
   *
   * @param maxHolders that of the current holders
   */
  record PermitMismatch(int maxHolders) implements AcquireReply {}
}
