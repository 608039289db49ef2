package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockOptions;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Bounds the polling of one node's waiters for one key and kind of lock. Only the waiters with the
 * lowest tickets poll the store. The others are parked: their queue entries expire, and they return
 * with their tickets when the window reaches them. Accessed only on the key's stripe.
 */
final class PollingWindow {
  /** Identifies the waiters that share a window. */
  record Id(String key, int maxHolders, boolean fair) {
    static Id of(AcquireAttempt attempt) {
      return new Id(attempt.key(), attempt.options().maxHolders(), attempt.options().fair());
    }
  }

  private static final int MIN_CAPACITY = 64;

  private static final Comparator<Waiter> QUEUE_ORDER =
      Comparator.comparingLong(Waiter::getQueueOrder)
          .thenComparingLong(waiter -> waiter.getAttempt().id());

  private final LockStripe stripe;
  private final Id id;
  private final NavigableSet<Waiter> pollingWaiters = new TreeSet<>(QUEUE_ORDER);
  private final NavigableSet<Waiter> parkedWaiters = new TreeSet<>(QUEUE_ORDER);
  private final long capacity;
  private final int unparksPerGrant;

  PollingWindow(LockStripe stripe, Id id) {
    this.stripe = stripe;
    this.id = id;
    // A fair waiter must be back in the store's queue before all those ahead of it are granted.
    this.capacity = id.fair ? Math.max(MIN_CAPACITY, 2L * id.maxHolders) : MIN_CAPACITY;
    // If more than one window can hold at once, the number of requests doubles each round trip.
    this.unparksPerGrant =
        id.maxHolders == LockOptions.UNLIMITED || id.maxHolders > capacity ? 2 : 1;
  }

  /**
   * Returns whether a waiter needs a window. A node has only one non-fair exclusive waiter per key
   * in the store, and a fair waiter with no ticket would lose its order if its queue entry expired.
   */
  static boolean appliesTo(LockOptions options, long ticket) {
    return options.fair() ? ticket != AcquireReply.NO_TICKET : options.maxHolders() != 1;
  }

  /**
   * Adds a refused waiter, and parks the last ones if full. Returns whether {@code waiter} polls.
   */
  boolean addWaiter(Waiter waiter) {
    pollingWaiters.add(waiter);
    while (pollingWaiters.size() > capacity) {
      Waiter last = pollingWaiters.removeLast();
      parkedWaiters.add(last);
      last.park();
    }
    return pollingWaiters.contains(waiter);
  }

  /** Removes a waiter that will be added again. */
  void removeWaiter(Waiter waiter) {
    if (!pollingWaiters.remove(waiter)) {
      parkedWaiters.remove(waiter);
    }
  }

  /** Removes a waiter that has ended, and unparks the next ones. */
  void removeAndAdvance(Waiter waiter, boolean granted) {
    removeWaiter(waiter);
    long unparkCount = granted ? unparksPerGrant : capacity - pollingWaiters.size();
    for (; unparkCount > 0 && !parkedWaiters.isEmpty(); unparkCount--) {
      Waiter next = parkedWaiters.removeFirst();
      pollingWaiters.add(next);
      next.unpark();
    }
    if (pollingWaiters.isEmpty()) {
      stripe.removePollingWindow(id);
    }
  }

  /** Returns a waiter whose last reply is recent. One exists while any waiter is parked. */
  Waiter getFirstPollingWaiter() {
    return pollingWaiters.first();
  }
}
