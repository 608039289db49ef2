package dev.latchkey.internal.store;

/**
 * A store's reply to a renewal or a reclaim.
 *
 * @param limit applies to the lease from now on, if it is {@link Status#HELD}
 */
public record RenewalReply(Status status, ValidityLimit limit) {
  /** What the store has for the attempt. */
  public enum Status {
    HELD,
    /** It is not a holder. */
    MISSING,
    /** It is not a holder, and another attempt is. */
    CONFLICT,
    /**
     * A reclaim's reply that neither confirms nor ends the lease, as from one server of a quorum.
     */
    UNDECIDED
  }

  /** Returns the reply of a store that has no validity limit. */
  public static RenewalReply of(boolean held) {
    return new RenewalReply(held ? Status.HELD : Status.MISSING, ValidityLimit.NONE);
  }

  public boolean isHeld() {
    return status == Status.HELD;
  }
}
