package dev.latchkey.internal.engine;

import static dev.latchkey.internal.store.ValidityLimit.subtractDrift;
import static dev.latchkey.internal.util.MessageFormatter.formatMillis;

import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.ValidityLimit;
import org.jspecify.annotations.Nullable;

/**
 * How long a {@link Lease} is valid on this node. That is measured from when a request was
 * <em>sent</em>, minus a margin for clock drift, so it ends before the lease expires in the store.
 * It also ends at the store's {@link ValidityLimit}. Any thread may read it; only the key's stripe
 * extends it.
 */
final class LeaseValidity {
  /** By default this leaves 12.3s: for a failover of 10s, and the recovery after it. */
 private static final int RENEWALS_PER_VALIDITY = 6;

  private final long leaseNanos;
  private final long validityNanos;

  /** The end of a fixed lease; {@link Long#MAX_VALUE} for a renewed one. */
  private final long fixedEndNanos;

  private volatile long confirmedUntilNanos;
  private volatile ValidityLimit limit;

  /** Creates the validity of a grant whose request was sent at {@code sentNanos}. */
  LeaseValidity(LockOptions options, long validityNanos, long sentNanos, ValidityLimit limit) {
    this.leaseNanos = options.leaseNanos();
    this.validityNanos = validityNanos;
    this.fixedEndNanos = options.renew() ? Long.MAX_VALUE : sentNanos + subtractDrift(leaseNanos);
    this.confirmedUntilNanos = sentNanos + subtractDrift(validityNanos);
    this.limit = limit;
  }

  long getEndNanos() {
    return Math.min(confirmedUntilNanos, limit.getEndNanos());
  }

  long getRenewalIntervalNanos() {
    return validityNanos / RENEWALS_PER_VALIDITY;
  }

  /** Returns why the lease is not valid at {@code nowNanos}, or null if it is. */
  @Nullable String findExpiryReason(long nowNanos) {
    if (nowNanos < getEndNanos()) {
      return null;
    }
    return nowNanos >= fixedEndNanos
        ? "its fixed lease of " + formatMillis(leaseNanos) + " ended."
        : "the store did not confirm a renewal before its lease expired.";
  }

  /** Switches to the limit of the server that now has the lock, unless that has ended or not begun. */
  boolean adoptLimit(ValidityLimit newLimit, long nowNanos) {
    boolean isUsable = newLimit.getEndNanos() > nowNanos;
    limit = isUsable ? newLimit : limit;
    return isUsable;
  }

  /** Records a renewal that was sent at {@code sentNanos}. */
  void extend(long sentNanos, ValidityLimit newLimit, long nowNanos) {
    if (adoptLimit(newLimit, nowNanos)) {

confirmedUntilNanos =
          Math.max(
              confirmedUntilNanos,
              Math.min(sentNanos + subtractDrift(validityNanos), fixedEndNanos));
    }
  }
}
