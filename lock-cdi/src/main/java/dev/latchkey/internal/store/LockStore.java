package dev.latchkey.internal.store;

import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/**
 * The lock state that all nodes share. No method blocks. Each future completes within about {@link
 * #getTimeoutNanos}, with a {@link StoreException} if there is no valid reply.
 */
public interface LockStore extends AutoCloseable {
  /** The longest interval between two requests of a polling waiter. */
  long POLL_INTERVAL_NANOS = SECONDS.toNanos(1);

  /** The longest time that a queue entry survives without a request from its waiter. */
  long QUEUE_ENTRY_TTL_NANOS = MILLISECONDS.toNanos(3_500);

  /** Passed to the wake-up listener in place of an ID when wake-ups may have been missed. */
  long ALL_ATTEMPTS = 0;

  /** Sets the listener that receives the ID of each attempt that should retry now. */
  void setWakeUpListener(LongConsumer listener);

  /** Sets the owner of this node's locks, for a store that can lose them. */
  default void setReclaimSource(ReclaimSource source) {}

  /**
   * Connects in the background, and reconnects until {@link #close}. Called once, after {@link
   * #setWakeUpListener}.
   */
  default void connect() {}

  /**
   * Grants the key if it has capacity and no conflicting waiter is ahead.
   *
   * @param enqueue true to queue the attempt if it is refused, false to remove it from the queue
   */
  CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue);

  /**
   * Repeats the request of an attempt that was refused, and keeps it queued.
   *
   * @param ticket from the last refusal; restores the attempt's order if its queue entry has
   *     expired
   * @param urgent false for a routine poll, which may wait behind other requests
   */
  default CompletableFuture<AcquireReply> retryAcquire(
      AcquireAttempt attempt, long ticket, boolean urgent) {
    return acquire(attempt, true);
  }

  /**
   * Returns whether the attempt still holds its key, and restarts its lease unless that is fixed.
   */
  CompletableFuture<RenewalReply> renew(AcquireAttempt attempt);

  /**
   * Writes {@code entry} unless its key is taken. Only a store whose releases can fail needs it.
   */
  default CompletableFuture<?> restoreIfFree(HolderEntry entry) {
    return CompletableFuture.completedFuture(null);
  }

  /**
   * Returns whether the server of {@code key} worked a moment ago, so that a failure may be a
   * restart or a failover.
   */
  default boolean wasRecentlyAvailable(String key) {
    return false;
  }

  /**
   * Returns whether the store has been in recovery since this node first reached it, as a new one
   * is, or was until a moment ago.
   */
  default boolean isInFirstRecovery() {
    return false;
  }

  /**
   * Removes the attempt as a holder and as a waiter, and returns whether it was a holder.
   *
   * @param holdAtLeastNanos unless 0, the key stays taken until this long after the grant
   */
  CompletableFuture<Boolean> release(AcquireAttempt attempt, long holdAtLeastNanos);

  /** Returns the time after which an operation that has had no reply can no longer take effect. */
  long getTimeoutNanos();

  /**
   * Returns the scheduler time at which the client finished class loading. Timeouts start no
   * earlier.
   */
  default long getStartNanos() {
    return 0;
  }

  /** Returns the reason to give a caller whose request has had no reply in time. */
  default String getTimeoutMessage() {
    return "the store did not respond within " + formatMillis(getTimeoutNanos()) + ".";
  }

  /**
   * Rejects options that this store does not support.
   *
   * @throws IllegalArgumentException with the reason
   */
  default void validateOptions(LockOptions options) {}

  @Override
  void close();
}
