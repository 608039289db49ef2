package dev.latchkey.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Acquires sorted keys, all or none, under one deadline.
 *
 * <p>It waits for one key at a time, and meanwhile holds only keys that sort before it, so no cycle
 * of waits can form. After each wait it requests a <em>group</em> of the following keys without
 * waiting, and releases those after the first busy one. The group size is 1 after such a miss and
 * doubles after a success, so the total cost is linear in the number of keys. {@link
 * ParallelWaitPolicy} may let a group wait for a limited time.
 *
 * <p>Its steps run one after another on the stripes of its keys. Only the volatile fields are also
 * accessed by the caller and the timer.
 */
public final class MultiKeyAcquisition {
  /**
   * The maximum number of restarts after an acquired key is lost or passes its reacquire threshold.
   */
  private static final int MAX_RESTARTS = 8;

  /** Lets the store's own timeout, which has a more exact reason, fire first. */
  private static final long TIMEOUT_MARGIN_NANOS = MILLISECONDS.toNanos(20);

  /** Makes a call whose default wait is 0 back off between its requests. */
  private static final long MIN_RESTARTED_WAIT_NANOS = MILLISECONDS.toNanos(200);

  private final CompletableFuture<AcquireResult<List<HeldLock>>> resultFuture =
      new CompletableFuture<>();
  private final List<KeyRequest> keyRequests;
  private final LockEngine engine;
  private final Scheduler scheduler;
  private final @Nullable WaitReporter waitReporter;
  private final long startNanos;
  private final MultiKeyRequest request;
  private volatile long deadlineNanos;

  /** The locks of a prefix of {@link #keyRequests}. */
  private final List<HeldLock> acquiredLocks;

  private @Nullable ParallelWaitPolicy parallelWaitPolicy;
  private int groupSize;
  private int restartCount;

  private volatile Scheduler.Timer hardTimeoutTimer = Scheduler.Timer.NONE;
  private volatile AcquireResult.@Nullable Failed<List<HeldLock>> pendingFailure;
  private volatile boolean cancelled;
  private volatile List<Waiter> currentWaiters = List.of();

  /** The key that a failure is attributed to. */
  private volatile KeyRequest blockingRequest;

  private MultiKeyAcquisition(MultiKeyRequest request) {
    this.request = request;
    this.keyRequests = request.keyRequests();
    this.engine = keyRequests.getFirst().engine();
    this.scheduler = engine.getScheduler();
    this.blockingRequest = keyRequests.getFirst();
    this.waitReporter = WaitReporter.reportStart(keyRequests);
    this.startNanos = scheduler.nowNanos();
    this.deadlineNanos = startNanos + request.waitNanos();
    this.acquiredLocks = new ArrayList<>(keyRequests.size());
    this.groupSize = keyRequests.size();
  }

  /** Starts to acquire the keys of {@code request}, which must have at least one. */
  public static MultiKeyAcquisition start(MultiKeyRequest request) {
    MultiKeyAcquisition acquisition = new MultiKeyAcquisition(request);
    String firstKey = request.keyRequests().getFirst().key();

    if (!acquisition.engine.addWaitingCall()) {
      acquisition.complete(
          AcquireResult.unavailable(
              firstKey,
              0,
              "this manager already has its limit of "
                  + LockEngine.MAX_WAITING_CALLS
                  + " waiters."));
    } else if (acquisition.engine.isClosing()) {
      acquisition.complete(AcquireResult.shuttingDown(firstKey, 0));
    } else {
      if (request.waitNanos() < Scheduler.FOREVER_NANOS) {
        acquisition.scheduleHardTimeout();
      }
      acquisition.waitForNextKey();
    }
    return acquisition;
  }

  /**
   * Returns the result, which never completes exceptionally. A failure completes it once the
   * acquired keys are released, or one store timeout after the deadline. Dependent stages must not
   * block.
   */
  public CompletableFuture<AcquireResult<List<HeldLock>>> getResultFuture() {
    return resultFuture;
  }

  /** Stops waiting, and releases the keys acquired so far. Has no effect after completion. */
  public void cancel() {
    cancelled = true;
    currentWaiters.forEach(Waiter::cancel);
  }

  /**
   * Reports the caller's result to the event listeners. After an interrupt that differs from {@link
   * #getResultFuture}. Call it once, on the caller's thread or a dispatched one.
   */
  public void reportResult(AcquireResult<List<HeldLock>> result) {
    if (waitReporter != null) {
      waitReporter.reportEnd(result, blockingRequest, scheduler.nowNanos() - startNanos);
    }
  }

  private void scheduleHardTimeout() {
    hardTimeoutTimer = scheduler.scheduleAt(computeHardDeadlineNanos(), this::handleHardTimeout);
  }

  private void handleHardTimeout() {
    restartWaitDuringFirstRecovery();
    if (scheduler.nowNanos() < computeHardDeadlineNanos() && !resultFuture.isDone()) {
      scheduleHardTimeout();
      return;
    }
    KeyRequest keyRequest = blockingRequest;
    StoreException timeout =
        new StoreException(
            StoreException.Kind.UNKNOWN, keyRequest.engine().getStore().getTimeoutMessage());
    resultFuture.complete(
        Objects.requireNonNullElse(
            pendingFailure,
            AcquireResult.storeFailure(
                keyRequest.key(), scheduler.nowNanos() - startNanos, timeout)));
    cancel();
  }

  private long computeHardDeadlineNanos() {
    long timeNanos = deadlineNanos;
    LockEngine previousEngine = null;
    for (KeyRequest keyRequest : keyRequests) {
      if (!keyRequest.engine().equals(previousEngine)) {
        previousEngine = keyRequest.engine();
        LockStore store = previousEngine.getStore();
        timeNanos =
            Math.max(
                timeNanos,
                Math.max(deadlineNanos, store.getStartNanos()) + store.getTimeoutNanos());
      }
    }
    return timeNanos + TIMEOUT_MARGIN_NANOS;
  }

  private void waitForNextKey() {
    blockingRequest = keyRequests.get(acquiredLocks.size());
    long waitStartNanos = acquiredLocks.isEmpty() ? startNanos : scheduler.nowNanos();
    submitWaiters(
        List.of(
            new Waiter(
                blockingRequest,
                startNanos,
                deadlineNanos,
                result -> handleKeyResult(result, waitStartNanos))));
  }

  private void submitWaiters(List<Waiter> waiters) {
    currentWaiters = waiters;
    waiters.forEach(Waiter::submit);
    if (cancelled) {
      waiters.forEach(Waiter::cancel);
    }
  }

  private void handleKeyResult(AcquireResult<HeldLock> result, long waitStartNanos) {
    switch (result) {
      case AcquireResult.Failed<HeldLock> failed -> releaseAndFail(failed.castResult());
      case AcquireResult.Acquired<HeldLock>(HeldLock lock) -> {
        // The first key's wait does not predict the others, because equal requests queue there.
        if (!acquiredLocks.isEmpty()) {
          parallelWaitPolicy =
              parallelWaitPolicy == null ? new ParallelWaitPolicy() : parallelWaitPolicy;
          parallelWaitPolicy.recordOrderedWait(scheduler.nowNanos() - waitStartNanos);
        }
        acquiredLocks.add(lock);
        runNextStep(false);
      }
    }
  }

  private void runNextStep(boolean nextKeyIsBusy) {
    if (cancelled) {
      releaseAndFail(AcquireResult.cancelled(keyRequests.getFirst().key()));
    } else if (acquiredLocks.size() == keyRequests.size()) {
      completeOrRestart();
    } else if (nextKeyIsBusy) {
      waitForNextKey();
    } else {
      requestNextGroup();
    }
  }

  private void requestNextGroup() {
    int firstIndex = acquiredLocks.size();
    int remainingCount = keyRequests.size() - firstIndex;
    long nowNanos = scheduler.nowNanos();
    long parallelWaitNanos =
        parallelWaitPolicy == null
            ? 0
            : parallelWaitPolicy.computeNextParallelWaitNanos(
                remainingCount, deadlineNanos - nowNanos);
    long groupDeadlineNanos = Math.min(nowNanos + parallelWaitNanos, deadlineNanos);
    int count = parallelWaitNanos > 0 ? remainingCount : Math.min(groupSize, remainingCount);

    blockingRequest = keyRequests.get(firstIndex);
    List<@Nullable AcquireResult<HeldLock>> results =
        new ArrayList<>(Collections.nCopies(count, null));
    AtomicInteger pendingCount = new AtomicInteger(count);
    List<Waiter> waiters = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      int index = i;
      waiters.add(
          new Waiter(
              keyRequests.get(firstIndex + index),
              startNanos,
              groupDeadlineNanos,
              result -> {
                results.set(index, result);
                if (pendingCount.decrementAndGet() == 0) {
                  handleGroupResults(results);
                }
              }));
    }
    submitWaiters(waiters);
  }

  private void handleGroupResults(List<@Nullable AcquireResult<HeldLock>> results) {
    AcquireResult.Failed<HeldLock> firstFailure = null;
    List<HeldLock> outOfOrderLocks = new ArrayList<>();
    for (AcquireResult<HeldLock> result : results) {
      switch (requireNonNull(result)) {
        case AcquireResult.Acquired<HeldLock>(HeldLock lock) ->
            (firstFailure == null ? acquiredLocks : outOfOrderLocks).add(lock);
        case AcquireResult.Failed<HeldLock> failed ->
            firstFailure = firstFailure == null ? failed : firstFailure;
      }
    }
    groupSize = firstFailure == null ? Math.min(2 * groupSize, keyRequests.size()) : 1;
    if (firstFailure != null && scheduler.nowNanos() >= deadlineNanos) {
      blockingRequest = keyRequests.get(acquiredLocks.size());
      acquiredLocks.addAll(outOfOrderLocks);
      releaseAndFail(firstFailure.castResult());
    } else {
      boolean nextKeyIsBusy = firstFailure != null;
      releaseLocks(outOfOrderLocks, () -> runNextStep(nextKeyIsBusy));
    }
  }

  private void completeOrRestart() {
    long nowNanos = scheduler.nowNanos();
    boolean mayRestart = nowNanos < deadlineNanos && restartCount < MAX_RESTARTS;
    for (int i = 0; i < acquiredLocks.size() - 1; i++) {
      HeldLock lock = acquiredLocks.get(i);
      boolean held = lock.isHeld(nowNanos);
      if (mayRestart && (!held || lock.isPastReacquireThreshold(nowNanos))) {
        restartCount++;
        releaseLocks(acquiredLocks, this::waitForNextKey);
        return;
      } else if (!held) {
        blockingRequest = keyRequests.get(i);
        releaseAndFail(
            AcquireResult.unavailable(
                keyRequests.get(i).key(),
                nowNanos - startNanos,
                "it was lost during the wait for the other keys of the request. If it has a fixed"
                    + " lease or a short maxHold, increase that."));
        return;
      }
    }
    complete(new AcquireResult.Acquired<>(acquiredLocks));
  }

  /** A new Redis starts in recovery, which must not fail a call that has not chosen its wait. */
  private boolean restartWaitDuringFirstRecovery() {
    LockEngine blockingEngine = blockingRequest.engine();
    boolean restarts =
        request.hasDefaultWait()
            && !blockingEngine.isClosing()
            && blockingEngine.getStore().isInFirstRecovery();
    if (restarts) {
      deadlineNanos =
          scheduler.nowNanos() + Math.max(request.waitNanos(), MIN_RESTARTED_WAIT_NANOS);
    }
    return restarts;
  }

  private void releaseAndFail(AcquireResult.Failed<List<HeldLock>> failure) {
    if (failure.status() == AcquireStatus.UNAVAILABLE
        && scheduler.nowNanos() >= deadlineNanos
        && restartWaitDuringFirstRecovery()) {
      releaseLocks(acquiredLocks, this::waitForNextKey);
      return;
    }
    pendingFailure = failure;
    releaseLocks(acquiredLocks, () -> complete(failure));
  }

  private void complete(AcquireResult<List<HeldLock>> result) {
    hardTimeoutTimer.cancel();
    engine.removeWaitingCall();
    if (!resultFuture.complete(result)) {
      releaseLocks(acquiredLocks, () -> {});
    }
  }

  /** Releases and clears {@code locks}, then runs {@code nextStep}. */
  @SuppressWarnings("FutureReturnValueIgnored") // A release future never fails.
  private static void releaseLocks(List<HeldLock> locks, Runnable nextStep) {
    CompletableFuture<?> release = HeldLock.whenAllReleased(locks);
    locks.forEach(lock -> lock.decrementHoldCount(0));
    locks.clear();
    release.thenRun(nextStep);
  }
}
