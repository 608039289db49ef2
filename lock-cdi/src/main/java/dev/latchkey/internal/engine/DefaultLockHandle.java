package dev.latchkey.internal.engine;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.internal.util.EventLoopDetector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The held locks of one call. Thread-safe. */
public final class DefaultLockHandle implements LockHandle {
  private static final CompletableFuture<?> ALREADY_RELEASED =
      CompletableFuture.completedFuture(true);

  private final List<KeyRequest> keyRequests;
  private final List<HeldLock> locks;
  private final EventLoopDetector eventLoopDetector;
  private final AtomicBoolean closed = new AtomicBoolean();

  /**
   * The locks that {@link #findLoss} checks. If the handle is held when it is closed, locks with a
   * remaining hold count are removed; the others stay, since their release may report them missing.
   */
  private volatile List<HeldLock> watchedLocks;

  /** Guarded by this. Null until {@link #whenLost} is called, and again after the close. */
  private @Nullable LossSignal lossSignal;

  private volatile boolean lossSignalRequested;

  /**
   * Creates an open handle.
   *
   * @param locks one for each of {@code keyRequests}, in the same order
   */
  public DefaultLockHandle(
      List<KeyRequest> keyRequests, List<HeldLock> locks, EventLoopDetector eventLoopDetector) {
    this.keyRequests = keyRequests;
    this.locks = List.copyOf(locks);
    this.watchedLocks = this.locks;
    this.eventLoopDetector = eventLoopDetector;
  }

  @Override
  public long token() {
    if (locks.size() != 1) {
      throw new IllegalStateException("This handle has " + locks.size() + " keys. Use token(key).");
    }
    return locks.getFirst().getToken();
  }

  @Override
  public long token(String key) {
    // The requests are grouped by manager; this searches each group.
    for (int index = 0; index < keyRequests.size(); ) {
      KeyRequest first = keyRequests.get(index);
      HeldLock lock = findLock(new KeyRequest(first.engine(), key, first.options()));
      if (lock != null) {
        return lock.getToken();
      }
      while (index < keyRequests.size() && keyRequests.get(index).engine() == first.engine()) {
        index++;
      }
    }
    throw new IllegalArgumentException("This handle does not have the key " + quote(key) + ".");
  }

  @Override
  public boolean isHeld() {
    if (locks.isEmpty()) {
      return !closed.get();
    }
    long nowNanos = keyRequests.getFirst().engine().getScheduler().nowNanos();
    for (HeldLock lock : locks) {
      if (!lock.isHeld(nowNanos)) {
        return false;
      }
    }
    return !closed.get();
  }

  @Override
  public void ensureHeld() {
    if (!isHeld()) {
      ensureNotLost();
      String key = keyRequests.isEmpty() ? "" : keyRequests.getFirst().key();
      throw new LockLostException(
          "Lock " + quote(key) + " is not held: its handle is closed.", key);
    }
  }

  @Override
  @SuppressWarnings("NullAway") // A stage of Void completes with null.
  public CompletionStage<Void> whenLost() {
    return findLoss() == null ? getOrCreateLossSignal() : CompletableFuture.completedFuture(null);
  }

  @Override
  public void close() {
    awaitRelease(releaseLocks(true));
  }

  /**
   * Closes the handle without blocking.
   *
   * @param succeeded whether {@code holdAtLeast} applies
   * @return completes after the first try of each release in the store
   */
  public CompletableFuture<?> releaseLocks(boolean succeeded) {
    boolean wasHeld = isHeld();
    if (!closed.compareAndSet(false, true)) {
      return ALREADY_RELEASED;
    }
    List<HeldLock> releasedLocks = new ArrayList<>(locks.size());
    for (int i = 0; i < locks.size(); i++) {
      if (locks
          .get(i)
          .decrementHoldCount(succeeded ? keyRequests.get(i).options().holdAtLeastNanos() : 0)) {
        releasedLocks.add(locks.get(i));
      }
    }
    if (wasHeld) {
      watchedLocks = releasedLocks;
    }
    CompletableFuture<?> release = HeldLock.whenAllReleased(releasedLocks);
    if (lossSignalRequested) {
      detachLossSignal(release);
    }
    return release;
  }

  /** Waits for a result of {@link #releaseLocks}, even if interrupted, but not on an event loop. */
  public void awaitRelease(CompletableFuture<?> release) {
    if (!release.isDone() && !eventLoopDetector.isOnEventLoop()) {
      release.join();
    }
  }

  public List<KeyRequest> getKeyRequests() {
    return keyRequests;
  }

  /** Returns the locks in the order of {@link #getKeyRequests}. */
  public List<HeldLock> getLocks() {
    return locks;
  }

  /** Returns this handle's lock for the manager and key of {@code request}, or null. */
  public @Nullable HeldLock findLock(KeyRequest request) {
    int index = Collections.binarySearch(keyRequests, request, KeyRequest.ACQUISITION_ORDER);
    return index < 0 ? null : locks.get(index);
  }

  /** Returns a new exception if a key of this handle is lost, and otherwise null. */
  public @Nullable LockLostException findLoss() {
    for (HeldLock lock : watchedLocks) {
      LockLostException loss = lock.findLoss();
      if (loss != null) {
        return loss;
      }
    }
    return null;
  }

  /** Throws the result of {@link #findLoss}, if any. */
  public void ensureNotLost() {
    LockLostException loss = findLoss();
    if (loss != null) {
      throw loss;
    }
  }

  private synchronized LossSignal getOrCreateLossSignal() {
    lossSignalRequested = true;
    if (lossSignal == null) {
      LossSignal signal = new LossSignal();
      lossSignal = signal;
      watchedLocks.forEach(lock -> lock.addLossSignal(signal));
    }
    return lossSignal;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A release future never fails.
  private synchronized void detachLossSignal(CompletableFuture<?> release) {
    LossSignal signal = lossSignal;
    lossSignal = null;
    if (signal != null) {
      locks.stream().filter(HeldLock::isInUse).forEach(lock -> lock.removeLossSignal(signal));
      release.thenRun(() -> locks.forEach(lock -> lock.removeLossSignal(signal)));
    }
  }
}
