package dev.latchkey.internal.engine;

import static dev.latchkey.internal.engine.TransitionLog.logTransition;
import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One caller's wait for one key. It ends exactly once: with a held lock, a timeout, a failure or a
 * cancellation.
 *
 * <pre>
 * QUEUED       -> REQUESTING   it becomes a head of its WaitQueue
 * REQUESTING   -> BACKING_OFF  refused or failed, before the deadline
 * REQUESTING   -> PARKED       refused while its PollingWindow is full
 * BACKING_OFF  -> PARKED       its PollingWindow is full; and back when that has room
 * BACKING_OFF,
 * PARKED       -> REQUESTING   a wake-up, the poll timer or the deadline
 * any          -> DONE         but REQUESTING only once the reply has arrived
 * </pre>
 *
 * <p>At most one request is in flight. Accessed only on the key's stripe, except where noted.
 */
final class Waiter implements WaitQueue.Head {
  private static final long FAILURE_BACKOFF_NANOS = MILLISECONDS.toNanos(200);

  private enum State {
    /** In the local queue. The store does not know it. */
    QUEUED,
    /** A request is in flight. */
    REQUESTING,
    /** Waits for a wake-up or the poll timer. */
    BACKING_OFF,
    /** Waits for a wake-up or room in the polling window. */
    PARKED,
    DONE
  }

  enum CancelReason {
    /** The caller was interrupted, or cancelled its stage. */
    CALLER,
    SHUTDOWN
  }

  /** A reason to send the next request without a delay. */
  enum WakeUp {
    NONE,
    /** Wake-ups may have been missed, so all polling waiters retry. */
    ROUTINE,
    /** The store has admitted this waiter, or its queue entry may have expired. */
    URGENT
  }

  private final LockStripe stripe;
  private final AcquireAttempt attempt;
  private final long deadlineNanos;
  private final Consumer<AcquireResult<HeldLock>> resultListener;

  private State state = State.QUEUED;
  private @Nullable CancelReason cancelReason;
  private WakeUp pendingWakeUp = WakeUp.NONE;
  private Scheduler.Timer timer = Scheduler.Timer.NONE;
  private long nextPollNanos;

  /** Whether the last request failed in a recovery or a new outage, which extends the deadline. */
  private boolean storeIsRecovering;

  /** Null until {@link #submit} has run on the stripe. */
  private @Nullable WaitQueue queue;

  /** Null until the first request. */
  private @Nullable RemoteAttemptState remoteState;

  /** Null until the first refusal, and for a waiter that is its node's only one in the store. */
  private @Nullable PollingWindow window;

  /**
   * Creates a waiter that has not been submitted.
   *
   * @param startNanos when the caller began to wait
   * @param resultListener runs on the key's stripe
   */
  Waiter(
      KeyRequest request,
      long startNanos,
      long deadlineNanos,
      Consumer<AcquireResult<HeldLock>> resultListener) {
    LockEngine engine = request.engine();
    this.stripe = engine.getStripe(request.key());
    this.attempt =
        new AcquireAttempt(
            request.key(), engine.allocateAttemptId(), request.options(), startNanos);
    this.deadlineNanos = deadlineNanos;
    this.resultListener = resultListener;
  }

  AcquireAttempt getAttempt() {
    return attempt;
  }

  long getDeadlineNanos() {
    return deadlineNanos;
  }

  /**
   * Returns the time of the last request during a recovery, whose reply precedes the hard timeout.
   */
  long getRecoveryDeadlineNanos() {
    long timeoutNanos = stripe.getEngine().getStore().getTimeoutNanos();
    return deadlineNanos + timeoutNanos - Math.min(timeoutNanos / 2, FAILURE_BACKOFF_NANOS / 2);
  }

  /** Returns the ticket, or a value after all tickets if the store has not queued this waiter. */
  long getQueueOrder() {
    long ticket = requireNonNull(remoteState).getTicket();
    return ticket == AcquireReply.NO_TICKET ? Long.MAX_VALUE : ticket;
  }

  /** Starts the wait. Any thread. */
  void submit() {
    stripe.execute(
        () -> {
          if (stripe.getEngine().isClosing()) {
            complete(AcquireResult.shuttingDown(attempt.key(), 0));
          } else {
            queue = stripe.getOrCreateQueue(attempt);
            queue.addWaiter(this);
          }
        });
  }

  /**
   * Ends the wait. The result follows the reply to, or failure of, the first release. Any thread.
   */
  void cancel() {
    stripe.execute(() -> cancelOnStripe(CancelReason.CALLER));
  }

  /** Sends the next request now, or as soon as the one in flight has its reply. Any thread. */
  void wakeUp(WakeUp wakeUp) {
    stripe.execute(
        () -> {
          pendingWakeUp = pendingWakeUp == WakeUp.URGENT ? WakeUp.URGENT : wakeUp;
          if (state == State.BACKING_OFF || (state == State.PARKED && wakeUp == WakeUp.URGENT)) {
            sendRequest();
          }
        });
  }

  void cancelOnStripe(CancelReason reason) {
    if (queue == null || state == State.DONE) {
      return;
    }
    cancelReason = cancelReason == CancelReason.CALLER ? CancelReason.CALLER : reason;
    if (state == State.QUEUED) {
      queue.removeWaiter(this);
      complete(createCancelledResult());
    } else if (state != State.REQUESTING) {
      releaseAndComplete(createCancelledResult());
    }
  }

  /** Runs {@code task} at the deadline, unless this waiter has left the local queue by then. */
  void scheduleQueueTimeout(Runnable task) {
    logTransition(attempt, "queued locally", null);
    timer = stripe.scheduleAt(deadlineNanos, task);
  }

  /** Leaves the local queue and sends the first request. */
  void startRequesting() {
    remoteState = new RemoteAttemptState(stripe, attempt);
    stripe.addActiveWaiter(this);
    sendRequest();
  }

  /** Stops polling. A request that is in flight decides again when its reply arrives. */
  void park() {
    if (state == State.BACKING_OFF) {
      backOff(State.PARKED);
    }
  }

  void unpark() {
    if (state != State.PARKED) {
      return;
    }
    if (pendingWakeUp != WakeUp.NONE || stripe.nowNanos() >= nextPollNanos) {
      pendingWakeUp = WakeUp.URGENT;
      sendRequest();
    } else {
      backOff(State.BACKING_OFF);
    }
  }

  /** Delivers the result. */
  void complete(AcquireResult<HeldLock> result) {
    state = State.DONE;
    timer.cancel();
    if (result instanceof AcquireResult.Failed<HeldLock> failed) {
      logTransition(attempt, "wait ended with status", failed.status());
    }
    resultListener.accept(result);
  }

  @Override
  public @Nullable FailureFactory getKnownFailure() {
    return switch (state) {
      case BACKING_OFF -> storeIsRecovering ? null : requireNonNull(remoteState).getLastFailure();
      case PARKED -> requireNonNull(window).getFirstPollingWaiter().getKnownFailure();
      case QUEUED, REQUESTING, DONE -> null;
    };
  }

  AcquireResult.Failed<HeldLock> createFailure(FailureFactory factory) {
    return factory.createFailure(attempt.key(), stripe.nowNanos() - attempt.startNanos());
  }

  private void sendRequest() {
    state = State.REQUESTING;
    timer.cancel();
    long sentNanos = stripe.nowNanos();
    boolean enqueue = sentNanos < deadlineNanos;
    boolean urgent = pendingWakeUp == WakeUp.URGENT;
    pendingWakeUp = WakeUp.NONE;
    logTransition(attempt, urgent ? "requesting after a wake-up" : "requesting", null);
    stripe.handleReply(
        requireNonNull(remoteState).sendAcquire(enqueue, urgent),
        reply -> handleReply(reply, sentNanos, enqueue),
        exception -> handleFailure(exception, sentNanos));
  }

  private void handleReply(AcquireReply reply, long sentNanos, boolean enqueued) {
    logTransition(attempt, "received", reply);
    storeIsRecovering = false;
    requireNonNull(remoteState).recordReply(reply, enqueued);
    if (cancelReason != null) {
      releaseAndComplete(createCancelledResult());
      return;
    }
    switch (reply) {
      case AcquireReply.Granted grant -> handleGrant(grant, sentNanos);
      case AcquireReply.PermitMismatch mismatch ->
          releaseAndComplete(
              AcquireResult.permitMismatch(
                  attempt.key(), attempt.options(), mismatch.maxHolders()));
      case AcquireReply.Busy busy -> handleBusy(busy, sentNanos, enqueued);
    }
  }

  private void handleGrant(AcquireReply.Granted grant, long sentNanos) {
    if (requireNonNull(remoteState).wasMissedByReclaim()) {
      sendRequest();
      return;
    }
    long inFlightUntilNanos = remoteState.getInFlightUntilNanos();
    Lease lease =
        new Lease(stripe, requireNonNull(queue), attempt, grant, sentNanos, inFlightUntilNanos);
    if (!lease.isValid()) {
      retryOrFail(
          new StoreException(
              StoreException.Kind.UNCONFIRMED,
              "the store's reply took longer than the lease of "
                  + formatMillis(attempt.options().leaseNanos())
                  + "."));
      return;
    }
    stopRequesting(true);
    queue.replaceWithLease(this, lease);
    lease.start(this);
  }

  private void handleBusy(AcquireReply.Busy busy, long sentNanos, boolean enqueued) {
    FailureFactory failure = (key, waitedNanos) -> AcquireResult.busy(key, waitedNanos, busy);
    // If this attempt is not queued, a waiter that arrived after its request may find the key free.
    requireNonNull(remoteState).setLastFailure(failure);
    requireNonNull(queue).failOverdueWaiters(enqueued ? Long.MAX_VALUE : sentNanos, failure);
    if (enqueued) {
      long delayNanos = Math.min(busy.retryDelayNanos(), addJitter(LockStore.POLL_INTERVAL_NANOS));
      scheduleRetry(pendingWakeUp == WakeUp.NONE ? delayNanos : 0, busy.ticket());
    } else {
      releaseAndComplete(createFailure(failure));
    }
  }

  private void handleFailure(StoreException exception, long sentNanos) {
    logTransition(attempt, "request failed with", exception);
    requireNonNull(remoteState).recordException(exception);
    if (cancelReason != null) {
      releaseAndComplete(createCancelledResult());
    } else if (exception.isRetryable()) {
      storeIsRecovering = remoteState.indicatesRecovery(exception, sentNanos);
      retryOrFail(exception);
    } else {
      releaseAndComplete(createFailure(FailureFactory.of(exception)));
    }
  }

  private void retryOrFail(StoreException exception) {
    FailureFactory failure = FailureFactory.of(exception);
    requireNonNull(remoteState).setLastFailure(failure);
    if (storeIsRecovering) {
      requireNonNull(queue).failWaitersPastRecoveryDeadline(FAILURE_BACKOFF_NANOS, failure);
    } else {
      requireNonNull(queue).failOverdueWaiters(Long.MAX_VALUE, failure);
    }
    if (stripe.nowNanos() < getLastRequestNanos()) {
      scheduleRetry(addJitter(FAILURE_BACKOFF_NANOS), remoteState.getTicket());

    } else {
      // The store has just failed, so the caller does not wait for the release as well.
      releaseAttempt(() -> {});
      complete(createFailure(failure));
    }
  }

  private long getLastRequestNanos() {
    return storeIsRecovering ? getRecoveryDeadlineNanos() : deadlineNanos;
  }

  private void scheduleRetry(long delayNanos, long ticket) {
    // The window is sorted by ticket, so the ticket may change only outside it.
    if (window != null) {
      window.removeWaiter(this);
    }
    requireNonNull(remoteState).setTicket(ticket);
    if (window == null && PollingWindow.appliesTo(attempt.options(), ticket)) {
      window = stripe.getOrCreatePollingWindow(PollingWindow.Id.of(attempt));
    }
    boolean polls = window == null || window.addWaiter(this);
    long nowNanos = stripe.nowNanos();
    nextPollNanos = nowNanos + delayNanos;
    if (nowNanos >= getLastRequestNanos()
        || (delayNanos == 0 && (polls || pendingWakeUp == WakeUp.URGENT))) {
      sendRequest();
    } else {
      backOff(polls ? State.BACKING_OFF : State.PARKED);
    }
  }

  private void backOff(State newState) {
    state = newState;
    logTransition(attempt, "entered state", newState);
    timer.cancel();
    long timeNanos =
        Math.min(newState == State.PARKED ? Long.MAX_VALUE : nextPollNanos, getLastRequestNanos());
    timer = stripe.scheduleAt(timeNanos, this::handleRetryTimer);
  }

  private void handleRetryTimer() {
    if (state == State.BACKING_OFF || state == State.PARKED) {
      sendRequest();
    }
  }

  private void releaseAndComplete(AcquireResult.Failed<HeldLock> failure) {
    releaseAttempt(() -> complete(failure));
  }

  private void releaseAttempt(Runnable onReleased) {
    stopRequesting(false);
    requireNonNull(remoteState).releaseIfPresent(onReleased);
    requireNonNull(queue).removeHead(this);
  }

  private void stopRequesting(boolean granted) {
    state = State.DONE;
    timer.cancel();
    stripe.removeActiveWaiter(this);
    if (window != null) {
      window.removeAndAdvance(this, granted);
    }
  }

  private AcquireResult.Failed<HeldLock> createCancelledResult() {
    return cancelReason == CancelReason.CALLER
        ? AcquireResult.cancelled(attempt.key())
        : createFailure(AcquireResult::shuttingDown);
  }

  private long addJitter(long intervalNanos) {
    return intervalNanos - stripe.getEngine().getScheduler().nextRandom(intervalNanos / 4);
  }
}
