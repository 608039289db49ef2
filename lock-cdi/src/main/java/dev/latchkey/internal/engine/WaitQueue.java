package dev.latchkey.internal.engine;

import java.util.List;
import dev.latchkey.internal.store.LockOptions;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedCollection;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's FIFO queue for one key. Its heads are the waiters that send requests to the store and
 * the leases that they got. There are at most {@code maxHolders} heads, so any number of callers
 * costs the store no more than those that can hold at once. Accessed only on the key's stripe.
 *
 * <p>A queued waiter that reaches its deadline fails with the heads' last result: busy or
 * unavailable. While a head's request is in flight the waiter is <em>overdue</em> and waits for
 * that reply, so that an outage is never reported as busy. It also waits while the store is recovering.
 */
final class WaitQueue {
  /**
   * Requests with different {@code maxHolders} use separate queues; the store detects a mismatch.
   */
  record Id(String key, int maxHolders) {}

  /** A waiter that sends requests to the store, or a lease. */
  sealed interface Head permits Waiter, Lease {
    /** Returns why a waiter behind it cannot have the key, or null while a request is in flight. */
    @Nullable FailureFactory getKnownFailure();
  }

  private final LockStripe stripe;
  private final Id id;

  /** Waiters come before leases, because they have the store's latest reply. */
  private final SequencedCollection<Head> heads;

  // Most keys are uncontended, so these two collections are allocated on first use.
  private Set<Waiter> queuedWaiters = Collections.emptySet();

  /** The overdue waiters, each with the time at which it was queued. */
  private Map<Waiter, Long> queuedNanosByOverdueWaiter = Collections.emptyMap();

  WaitQueue(LockStripe stripe, Id id) {
    this.stripe = stripe;
    this.id = id;
    this.heads = id.maxHolders > 1 ? new LinkedHashSet<>() : new ArrayDeque<>(1);
  }

  void addWaiter(Waiter waiter) {
    if (heads.isEmpty() || heads.size() < id.maxHolders) {
      promoteToHead(waiter);
      return;
    }
    queuedWaiters = queuedWaiters.isEmpty() ? new LinkedHashSet<>() : queuedWaiters;
    queuedWaiters.add(waiter);
    long queuedNanos = stripe.nowNanos();
    if (waiter.getDeadlineNanos() <= queuedNanos) {
      handleTimeout(waiter, queuedNanos);
    } else {
      waiter.scheduleQueueTimeout(() -> handleTimeout(waiter, queuedNanos));
    }
  }

  void removeWaiter(Waiter waiter) {
    queuedNanosByOverdueWaiter.remove(waiter);
    queuedWaiters.remove(waiter);
  }

  /** Fails the overdue waiters that were queued at or before {@code queuedByNanos}. */
  void failOverdueWaiters(long queuedByNanos, FailureFactory failure) {
    if (queuedNanosByOverdueWaiter.isEmpty()) {
      return;
    }
    Map.copyOf(queuedNanosByOverdueWaiter)
        .forEach(
            (waiter, queuedNanos) -> {
              if (queuedNanos <= queuedByNanos) {
                failWaiter(waiter, failure);
              }
            });
  }

  /** Fails the overdue waiters that cannot wait another {@code delayNanos} for a recovery to end. */
  void failWaitersPastRecoveryDeadline(long delayNanos, FailureFactory failure) {
    long retryNanos = stripe.nowNanos() + delayNanos;
    List.copyOf(queuedNanosByOverdueWaiter.keySet()).stream()
        .filter(waiter -> waiter.getRecoveryDeadlineNanos() < retryNanos)
        .forEach(waiter -> failWaiter(waiter, failure));
  }

  void replaceWithLease(Waiter grantedWaiter, Lease lease) {
    heads.remove(grantedWaiter);
    heads.addLast(lease);
    if (!queuedNanosByOverdueWaiter.isEmpty() && !hasRequestInFlight()) {
      failOverdueWaiters(Long.MAX_VALUE, lease.getKnownFailure());
    }
  }

  /** Removes and returns the first queued waiter, if a lease with {@code leaseOptions} suits it. */
  @Nullable Waiter pollHandOffCandidate(LockOptions leaseOptions) {
    Waiter first = queuedWaiters.isEmpty() ? null : queuedWaiters.iterator().next();
    if (first == null || !leaseOptions.canHandOffTo(first.getAttempt().options())) {
      return null;
    }
    removeWaiter(first);
    return first;
  }

  /** Removes a head that has ended, and promotes the first queued waiter. */
  void removeHead(Head head) {
    heads.remove(head);
    if (!queuedWaiters.isEmpty()) {
      Waiter first = queuedWaiters.iterator().next();
      removeWaiter(first);
      promoteToHead(first);
    } else if (heads.isEmpty()) {
      stripe.removeQueue(id, this);
    }
  }

  Stream<Waiter> streamQueuedWaiters() {
    return queuedWaiters.stream();
  }

  private boolean hasRequestInFlight() {
    return heads.stream()
        .takeWhile(Waiter.class::isInstance)
        .anyMatch(head -> head.getKnownFailure() == null);
  }

  private void promoteToHead(Waiter waiter) {
    heads.addFirst(waiter);
    waiter.startRequesting();
  }

  private void handleTimeout(Waiter waiter, long queuedNanos) {
    if (!queuedWaiters.contains(waiter)) {
      return;
    }
    FailureFactory failure = heads.getFirst().getKnownFailure();
    if (failure != null) {
      failWaiter(waiter, failure);
      return;
    }
    if (queuedNanosByOverdueWaiter.isEmpty()) {
      queuedNanosByOverdueWaiter = new LinkedHashMap<>();
    }
    queuedNanosByOverdueWaiter.put(waiter, queuedNanos);
  }

  private void failWaiter(Waiter waiter, FailureFactory failure) {
    removeWaiter(waiter);
    waiter.complete(waiter.createFailure(failure));
  }
}
