package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a waiter knows about its attempt in the store: the last failure, its ticket, and whether an
 * entry may remain that must be released. Accessed only on the key's stripe.
 */
final class RemoteAttemptState {
  private final LockStripe stripe;
  private final LockStore store;
  private final AcquireAttempt attempt;
  private @Nullable FailureFactory lastFailure;
  private long ticket = AcquireReply.NO_TICKET;

  /** How long the store may keep an entry for the attempt; 0 if it has none. */
  private long storeEntryTtlNanos;

  /** Until when a request that had no reply may still be executed; 0 if there was none. */
  private long inFlightUntilNanos;

  private int reclaimCountAtSend;

  RemoteAttemptState(LockStripe stripe, AcquireAttempt attempt) {
    this.stripe = stripe;
    this.store = stripe.getEngine().getStore();
    this.attempt = attempt;
  }

  CompletableFuture<AcquireReply> sendAcquire(boolean enqueue, boolean urgent) {
    reclaimCountAtSend = stripe.getReclaimCount();
    return enqueue && lastFailure != null
        ? store.retryAcquire(attempt, ticket, urgent)
        : store.acquire(attempt, enqueue);
  }

  /** Returns whether a reclaim has started since the last request, and so has missed its grant. */
  boolean wasMissedByReclaim() {
    return reclaimCountAtSend != stripe.getReclaimCount();
  }

  void recordReply(AcquireReply reply, boolean enqueued) {
    storeEntryTtlNanos =
        switch (reply) {
          case AcquireReply.Granted grant -> attempt.options().leaseNanos();
          case AcquireReply.Busy busy -> enqueued ? LockStore.QUEUE_ENTRY_TTL_NANOS : 0;
          case AcquireReply.PermitMismatch mismatch -> 0;
        };
  }

  /**
   * Returns whether a retry beyond the deadline may succeed. That includes the start of an outage,
   * unless the request failed so slowly that another would end without a reason.
   */
  boolean indicatesRecovery(StoreException exception, long sentNanos) {
    return exception.getKind() == StoreException.Kind.RECOVERING
        || (stripe.nowNanos() - sentNanos < store.getTimeoutNanos() / 4
            && store.wasRecentlyAvailable(attempt.key()));
  }

  void recordException(StoreException exception) {
    switch (exception.getKind()) {
      case NOT_EXECUTED -> {}
      // One release, with no retries: the same setting may make them all fail.
      case MISCONFIGURED -> storeEntryTtlNanos = Math.max(storeEntryTtlNanos, 1);
      case UNCONFIRMED, RECOVERING -> storeEntryTtlNanos = getMaxEntryTtlNanos();
      case UNKNOWN, INTERNAL_ERROR ->
          inFlightUntilNanos = stripe.nowNanos() + store.getTimeoutNanos();
    }
  }

  /** Releases the attempt if the store may have it. {@code onReleased} follows the first try. */
  void releaseIfPresent(Runnable onReleased) {
    long ttlNanos = inFlightUntilNanos == 0 ? storeEntryTtlNanos : getMaxEntryTtlNanos();
    if (ttlNanos == 0) {
      onReleased.run();
    } else {
      stripe.startRelease(
          attempt,
          () -> store.release(attempt, 0),
          inFlightUntilNanos,
          ttlNanos,
          wasMissing -> onReleased.run());
    }
  }

  @Nullable FailureFactory getLastFailure() {
    return lastFailure;
  }

  void setLastFailure(FailureFactory failure) {
    lastFailure = failure;
  }

  long getTicket() {
    return ticket;
  }

  void setTicket(long ticket) {
    this.ticket = ticket;
  }

  long getInFlightUntilNanos() {
    return inFlightUntilNanos;
  }

  private long getMaxEntryTtlNanos() {
    return Math.max(attempt.options().leaseNanos(), LockStore.QUEUE_ENTRY_TTL_NANOS);
  }
}
