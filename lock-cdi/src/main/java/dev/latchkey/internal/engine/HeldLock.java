package dev.latchkey.internal.engine;

import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.LockLostException;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One caller's ownership of a lease, shared by the calls that re-enter it. It is held, then
 * released or lost, and never held again. Thread-safe.
 */
public final class HeldLock {
  /** Users configure this logger by name, so it does not follow the class name. */
  private static final Logger LOG = System.getLogger("dev.latchkey.core.Hold");

  private static final AtomicReferenceFieldUpdater<HeldLock, @Nullable LockEventDispatcher>
      HOLD_END_DISPATCHER =
          AtomicReferenceFieldUpdater.newUpdater(
              HeldLock.class, LockEventDispatcher.class, "holdEndDispatcher");

  private sealed interface State {}

  private enum NotLost implements State {
    HELD,
    RELEASED
  }

  private record Lost(String reason) implements State {}

  private final LockStripe stripe;
  private final Lease lease;
  private final LockOptions options;
  private final long token;
  private final long startNanos;
  private final AtomicReference<State> state = new AtomicReference<>(NotLost.HELD);
  private final AtomicInteger holdCount = new AtomicInteger(1);
  private final AtomicLong holdAtLeastNanos = new AtomicLong();

  /** Completes after the hand-off or the first try of the store's release. Never fails. */
  private final CompletableFuture<@Nullable Void> releaseFuture = new CompletableFuture<>();

  /** Accessed only on the stripe. */
  private boolean longHoldLogged;

  /** Guarded by this. The signals of the open handles that requested one; null until the first. */
  private @Nullable Set<LossSignal> lossSignals;

  /**
   * Set at the grant event and cleared atomically, so that {@code onHoldEnded} is dispatched
   * exactly once.
   */
  private volatile @Nullable LockEventDispatcher holdEndDispatcher;

  HeldLock(LockStripe stripe, Lease lease, LockOptions options, long token) {
    this.stripe = stripe;
    this.lease = lease;
    this.options = options;
    this.token = token;
    this.startNanos = stripe.nowNanos();
  }

  /** Returns a future that completes when each of {@code locks} has been released in the store. */
  static CompletableFuture<?> whenAllReleased(List<HeldLock> locks) {
    if (locks.size() == 1) {
      return locks.getFirst().releaseFuture;
    }
    CompletableFuture<?>[] futures = new CompletableFuture<?>[locks.size()];
    Arrays.setAll(futures, index -> locks.get(index).releaseFuture);
    return CompletableFuture.allOf(futures);
  }

  public LockOptions getOptions() {
    return options;
  }

  long getToken() {
    return token;
  }

  boolean isHeld(long nowNanos) {
    if (state.get() != NotLost.HELD) {
      return false;
    }
    String expiryReason =
        nowNanos - startNanos >= options.maxHoldNanos()
            ? "it reached its maximum hold of " + formatMillis(options.maxHoldNanos()) + "."
            : lease.findExpiryReason(nowNanos);
    if (expiryReason != null) {
      // Recorded before returning, so that a late renewal cannot make the lock valid again.
      markLost(expiryReason);
    }
    return expiryReason == null;
  }

  /** Returns a new exception if this lock is lost, and otherwise null. */
  public @Nullable LockLostException findLoss() {
    return !isHeld(stripe.nowNanos()) && state.get() instanceof Lost(String reason)
        ? new LockLostException(formatLossMessage(reason), getKey())
        : null;
  }

  /** Returns whether a tenth of the longest possible hold has passed. */
  boolean isPastReacquireThreshold(long nowNanos) {
    long longestHoldNanos =
        Math.min(options.maxHoldNanos(), options.renew() ? Long.MAX_VALUE : options.leaseNanos());
    return nowNanos - startNanos > longestHoldNanos / 10;
  }

  public boolean isInUse() {
    return holdCount.get() > 0;
  }

  /** Increments the hold count for a re-entry. Returns false if the count had already reached 0. */
  public boolean incrementHoldCount() {
    return holdCount.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /**
   * Decrements the hold count, and releases the lock at 0. Returns whether it reached 0.
   *
   * @param minimumHoldNanos this caller's {@code holdAtLeast}, or 0
   */
  public boolean decrementHoldCount(long minimumHoldNanos) {
    if (minimumHoldNanos > 0) {
      holdAtLeastNanos.accumulateAndGet(minimumHoldNanos, Math::max);
    }
    if (holdCount.decrementAndGet() > 0) {
      return false;
    }
    long nowNanos = stripe.nowNanos();
    if (isHeld(nowNanos) && state.compareAndSet(NotLost.HELD, NotLost.RELEASED)) {
      stripe.execute(() -> lease.onLockReleased(this, holdAtLeastNanos.get()));
      reportHoldEnded(nowNanos);
    }
    return true;
  }

  void completeRelease() {
    releaseFuture.complete(null);
  }

  void markLost(String reason) {
    if (state.compareAndSet(NotLost.HELD, new Lost(reason))) {
      stripe.execute(() -> lease.onLockLost(this));
      reportLoss(reason);
    }
  }

  /** Records that the store no longer had the lock when it was released. */
  void markLostAfterRelease(String reason) {
    if (state.compareAndSet(NotLost.RELEASED, new Lost(reason))) {
      reportLoss(reason);
    }
  }

  /** Fires {@code signal} when this lock is lost, or now if it already is. */
  void addLossSignal(LossSignal signal) {
    synchronized (this) {
      lossSignals = lossSignals == null ? new HashSet<>() : lossSignals;
      lossSignals.add(signal);
    }
    if (state.get() instanceof Lost) {
      fireLossSignals();
    }
  }

  /** Has no effect if this lock is lost, because {@code signal} must then still be fired. */
  synchronized void removeLossSignal(LossSignal signal) {
    if (lossSignals != null && !(state.get() instanceof Lost)) {
      lossSignals.remove(signal);
    }
  }

  /** Returns when {@link #checkHoldTime} must next be called. */
  long getNextCheckNanos() {
    return startNanos + (longHoldLogged ? options.maxHoldNanos() : options.maxHoldNanos() / 2);
  }

  /** Marks the lock as lost if it has expired, and logs a warning at half of {@code maxHold}. */
  void checkHoldTime(long nowNanos) {
    boolean held = isHeld(nowNanos);
    if (!longHoldLogged && nowNanos >= getNextCheckNanos()) {
      longHoldLogged = true;
      if (held) {
        String message =
            describeLock()
                + " has been held for "
                + formatMillis(nowNanos - startNanos)
                + ", half of its maximum hold. Close its handle, or raise maxHold.";
        getScheduler().dispatch(() -> LOG.log(Level.WARNING, message));
      }
    }
  }

  /**
   * Reports that a caller has received the lock. One that is released before that is not counted.
   */
  void reportGranted() {
    LockEventDispatcher dispatcher = stripe.getEngine().getEventDispatcher();
    if (dispatcher.hasListener()) {
      dispatcher.onLockGranted(options);
      holdEndDispatcher = dispatcher;
      if (state.get() != NotLost.HELD) {
        reportHoldEnded(stripe.nowNanos());
      }
    }
  }

  private void reportHoldEnded(long nowNanos) {
    LockEventDispatcher dispatcher =
        holdEndDispatcher == null ? null : HOLD_END_DISPATCHER.getAndSet(this, null);
    if (dispatcher != null) {
      dispatcher.onHoldEnded(options, nowNanos - startNanos);
    }
  }

  private void reportLoss(String reason) {
    fireLossSignals();
    LockEventDispatcher dispatcher = stripe.getEngine().getEventDispatcher();
    long lossCount = dispatcher.incrementLossCount();
    long nowNanos = stripe.nowNanos();
    getScheduler()
        .dispatch(
            () -> {
              LOG.log(
                  Level.WARNING,
                  formatLossMessage(reason) + " Locks lost since startup: " + lossCount + ".");
              reportHoldEnded(nowNanos);
            });
    if (dispatcher.hasListener()) {
      getScheduler()
          .dispatchUrgently(() -> dispatcher.onLockLost(options, getKey(), token, reason));
    }
  }

  private void fireLossSignals() {
    Set<LossSignal> signals;
    synchronized (this) {
      signals = lossSignals;
      lossSignals = null;
    }
    if (signals != null) {
      signals.forEach(signal -> signal.fire(getScheduler()::dispatchUrgently));
    }
  }

  private Scheduler getScheduler() {
    return stripe.getEngine().getScheduler();
  }

  private String getKey() {
    return lease.getAttempt().key();
  }

  private String formatLossMessage(String reason) {
    return describeLock() + " was lost: " + reason;
  }

  private String describeLock() {
    return "Lock "
        + quote(getKey())
        + (options.origin().isEmpty() ? "" : " of " + options.origin());
  }
}
