package dev.latchkey.internal.store;

/**
 * The options of a lock request, with all defaults applied.
 *
 * <p>{@code maxHolders} distinguishes the lock kinds. Two holders can share a key only if their
 * {@code maxHolders} is equal, and only up to that number.
 *
 * @param maxHolders 1 for an exclusive lock, the permits of a semaphore, or {@link #UNLIMITED}
 * @param renew false for a fixed lease
 * @param origin the locked method's name, for messages; may be empty
 * @param template the key template, by which statistics are grouped
 */
public record LockOptions(
    int maxHolders,
    boolean fair,
    long leaseNanos,
    boolean renew,
    long maxHoldNanos,
    long holdAtLeastNanos,
    String origin,
    String template) {

  /** The template of a programmatic request that sets none. */
  public static final String UNNAMED_TEMPLATE = "(unnamed)";

  /** The {@link #maxHolders} of a read lock. */
  public static final int UNLIMITED = 0;

  /** Returns whether one more holder can join {@code holderCount} holders of the same kind. */
  public boolean hasCapacity(int holderCount) {
    return maxHolders == UNLIMITED || holderCount < maxHolders;
  }

  /**
   * Readers and writers may share a key, but all users of a semaphore must declare equal permits.
   */
  public boolean hasPermitMismatch(int otherMaxHolders) {
    return maxHolders != otherMaxHolders && Math.max(maxHolders, otherMaxHolders) > 1;
  }

  /**
   * Returns whether waiters can queue in the JVM behind other waiters' requests. A reader needs its
   * own grant, and a fair waiter its own ticket.
   */
  public boolean queuesLocally() {
    return maxHolders != UNLIMITED && !fair;
  }

  /** Returns whether a lease granted with these options also satisfies {@code next}. */
  public boolean canHandOffTo(LockOptions next) {
    return renew
        && next.renew
        && leaseNanos == next.leaseNanos
        && holdAtLeastNanos == 0
        && next.holdAtLeastNanos == 0;
  }

  /** Returns the lock kind for a message, such as "a shared lock". */
  public static String describeKind(int maxHolders) {
    return switch (maxHolders) {
      case UNLIMITED -> "a shared lock";
      case 1 -> "an exclusive lock";
      default -> "one of " + maxHolders + " permits";
    };
  }
}
