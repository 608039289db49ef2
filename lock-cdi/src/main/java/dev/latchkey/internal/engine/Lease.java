package dev.latchkey.internal.engine;

import java.util.function.Supplier;
import java.util.concurrent.CompletableFuture;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.RenewalReply;
import static dev.latchkey.internal.engine.TransitionLog.logTransition;
import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.NodeSnapshot;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A grant from the store, with its renewals and its reclaim after a data loss. Within {@link
 * #HAND_OFF_WINDOW_NANOS} of the grant, a release hands the lease to the next local waiter without a
 * store operation.
 *
 * <p>Accessed only on the key's stripe, except where noted.
 */
final class Lease implements WaitQueue.Head {
  /** Bounds how long local hand-offs delay the waiters of other nodes. */
  static final long HAND_OFF_WINDOW_NANOS = MILLISECONDS.toNanos(10);

  private static final int MAX_HAND_OFFS = (1 << AcquireReply.HAND_OFF_BITS) - 1;
  private static final long FAILURE_BACKOFF_NANOS = MILLISECONDS.toNanos(200);
  private static final String MISSING_REASON =
      "the store no longer has it: it was revoked or deleted, or the store lost its data.";

  private final LockStripe stripe;
  private final WaitQueue queue;
  private final AcquireAttempt attempt;
  private final AcquireReply.Granted grant;
  private final long grantNanos;
  private final LeaseValidity validity;
  private long inFlightUntilNanos;

  /** That of the release; 0 before it. */
  private long holdAtLeastNanos;

private long nextRenewalNanos;
  private long timerDueNanos = Long.MAX_VALUE;
  private Scheduler.Timer timer = Scheduler.Timer.NONE;
  private int handOffCount;
  private boolean revoked;

  /** Null before the start and after the end. */
  private @Nullable HeldLock currentLock;

  /**
   * Creates a lease that has not started.
   *
   * @param sentNanos when the request that was granted was sent
   * @param inFlightUntilNanos until when an earlier request of the attempt may still arrive, or 0
   */
  Lease(
      LockStripe stripe,
      WaitQueue queue,
      AcquireAttempt attempt,
      AcquireReply.Granted grant,
      long sentNanos,
      long inFlightUntilNanos) {
    this.stripe = stripe;
    this.queue = queue;
    this.attempt = attempt;
    this.grant = grant;
    this.inFlightUntilNanos = inFlightUntilNanos;
    this.grantNanos = stripe.nowNanos();
    long validityNanos = stripe.getEngine().getValidityNanos(attempt.options().leaseNanos());
    this.validity = new LeaseValidity(attempt.options(), validityNanos, sentNanos, grant.limit());
    this.nextRenewalNanos = sentNanos + validity.getRenewalIntervalNanos();
  }

/** Any thread. */
  AcquireAttempt getAttempt() {
    return attempt;
  }

  void start(Waiter firstHolder) {
    stripe.addLease(this);
    assignTo(firstHolder);
  }

  boolean isValid() {
    return stripe.nowNanos() < validity.getEndNanos();
  }

  /** Returns why the lease is not valid at {@code nowNanos}, or null if it is. Any thread. */
  @Nullable String findExpiryReason(long nowNanos) {
    return validity.findExpiryReason(nowNanos);
  }

  /** Writes the lease back if it is still valid. Completes on the stripe, after handling the reply. */
  CompletableFuture<?> reclaim(ReclaimSource.Reclaimer reclaimer) {
    if (!isValid()) {
      return CompletableFuture.completedFuture(null);
    }
    long leaseStartNanos = attempt.options().renew() ? stripe.nowNanos() : grantNanos;
    long expiryNanos = leaseStartNanos + attempt.options().leaseNanos();
return reclaimer
        .reclaim(new HolderEntry(attempt, grantNanos, expiryNanos, false))
        .whenCompleteAsync(
            (reply, thrown) -> {
              if (thrown != null) {
                inFlightUntilNanos =
                    stripe.nowNanos() + stripe.getEngine().getStore().getTimeoutNanos();
              }
              if (currentLock == null) {
                // The release may have overtaken the reclaim.
                stripe.startRelease(
                    attempt, createReleaseSender(), inFlightUntilNanos, getEntryTtlNanos(), missing -> {});
              } else if (thrown == null) {
 handleReclaimReply(reply);
 }
            },
            stripe);
  }

NodeSnapshot.Grant toSnapshot() {
    return new NodeSnapshot.Grant(grant.token(), getHolderOrigin());
  }

  @Override
  public FailureFactory getKnownFailure() {
    AcquireReply.Busy busy =
        new AcquireReply.Busy(
            "",
            ("this node " + getHolderOrigin()).strip(),
            Instant.now().minusNanos(stripe.nowNanos() - grantNanos),
            0,
            AcquireReply.NO_TICKET);
    return (key, waitedNanos) -> AcquireResult.busy(key, waitedNanos, busy);
  }

  /** Hands the lease off or releases it, after {@code lock} was released while it was valid. */
  void onLockReleased(HeldLock lock, long holdAtLeastNanos) {
    Waiter next =
        holdAtLeastNanos == 0 && allowsHandOff()
            ? queue.pollHandOffCandidate(attempt.options())
            : null;
    if (next == null) {
      releaseInStore(lock, holdAtLeastNanos);
    } else {
      handOffCount++;
      logTransition(attempt, "handed off to a local waiter", null);
      assignTo(next);
      lock.completeRelease();
    }
  }

  /** Releases whatever the store still has, after {@code lock} was marked as lost. */
  void onLockLost(HeldLock lock) {
    releaseInStore(lock, 0);
  }

  /** Marks the current lock as lost, unless its holder has already released it. */
  void markLost(String reason) {
    if (currentLock != null) {
      currentLock.markLost(reason);
    }
  }

  void markRevoked(String revokedBy) {
    revoked = true;
    markLost("it was revoked by " + quote(revokedBy) + ".");
  }

  private String getHolderOrigin() {
    return (currentLock == null ? attempt.options() : currentLock.getOptions()).origin();
  }

  private boolean allowsHandOff() {
    return grant.allowsHandOff()
        && !revoked
        && handOffCount < MAX_HAND_OFFS
        && stripe.nowNanos() < Math.min(grantNanos + HAND_OFF_WINDOW_NANOS, validity.getEndNanos());
  }

  private void assignTo(Waiter waiter) {
    HeldLock lock =
        new HeldLock(stripe, this, waiter.getAttempt().options(), grant.token() + handOffCount);
    currentLock = lock;
    scheduleTimer(lock);
    waiter.complete(new AcquireResult.Acquired<>(lock));
  }

  private void releaseInStore(HeldLock lastLock, long holdAtLeastNanos) {
    logTransition(attempt, "releasing", null);
    currentLock = null;
    timer.cancel();
    stripe.removeLease(this);
    this.holdAtLeastNanos = holdAtLeastNanos;
    int reclaimCount = stripe.getReclaimCount();
    stripe.startRelease(
        attempt,
        createReleaseSender(),
        inFlightUntilNanos,
        getEntryTtlNanos(),
        wasMissing -> {
          // A release that arrives after the lease has expired also finds nothing, but is no loss.
          // Nor is one that a recovery has overtaken.
          if (wasMissing && isValid() && reclaimCount == stripe.getReclaimCount()) {
            stripe.getKeptKeys().removeEntry(attempt.id());
            lastLock.markLostAfterRelease(MISSING_REASON);
          }
lastLock.completeRelease();
        });
    queue.removeHead(this);
  }

  private Supplier<CompletableFuture<Boolean>> createReleaseSender() {
    long keptUntilNanos = grantNanos + holdAtLeastNanos;
    return holdAtLeastNanos > 0 && keptUntilNanos > stripe.nowNanos()
        ? stripe.getKeptKeys().addEntry(new HolderEntry(attempt, grantNanos, keptUntilNanos, true))
        : () -> stripe.getEngine().getStore().release(attempt, 0);
  }

  /** Returns how long a release is of use. A renewal that is still in flight may restart the lease. */
  private long getEntryTtlNanos() {
    return stripe.getEngine().getStore().getTimeoutNanos()
        + Math.max(attempt.options().leaseNanos(), holdAtLeastNanos);
  }

  

private void scheduleTimer(HeldLock lock) {
    long dueNanos = Math.min(Math.min(nextRenewalNanos, validity.getEndNanos()), lock.getNextCheckNanos());
    if (dueNanos < timerDueNanos) {
      timer.cancel();
      timerDueNanos = dueNanos;
      timer = stripe.scheduleAt(dueNanos, this::handleTimer);
    }
  }

  private void handleTimer() {
    timerDueNanos = Long.MAX_VALUE;
    HeldLock lock = currentLock;
    if (lock == null) {
      return;
    }
    long nowNanos = stripe.nowNanos();
    lock.checkHoldTime(nowNanos);
    if (nowNanos >= nextRenewalNanos) {
      nextRenewalNanos = nowNanos + validity.getRenewalIntervalNanos();
      if (lock.isHeld(nowNanos)) {
        stripe.handleReply(
            stripe.getEngine().getStore().renew(attempt),
            reply -> handleRenewalReply(reply, nowNanos),
            this::handleRenewalFailure);
      }
    }
    scheduleTimer(lock);
  }

  private void handleRenewalReply(RenewalReply reply, long sentNanos) {
    if (!isValid()) {
      return;
    }
    if (reply.isHeld()) {
      logTransition(attempt, "renewed", null);
      validity.extend(sentNanos, reply.limit(), stripe.nowNanos());
      renewBy(nextRenewalNanos);
    } else {
      markLost(MISSING_REASON);
    }
  }

  private void handleRenewalFailure(StoreException exception) {
    logTransition(attempt, "renewal failed with", exception);
    renewBy(stripe.nowNanos() + FAILURE_BACKOFF_NANOS);
  }

  /** A reclaim does not extend the lease: a replaced primary may still let it expire and grant it. */
  private void handleReclaimReply(RenewalReply reply) {
    logTransition(attempt, "reclaim replied", reply.status());
    if (reply.isHeld() && isValid()) {
      validity.adoptLimit(reply.limit(), stripe.nowNanos());
      // The last renewal may be waiting for its timeout on the old server.
      renewBy(validity.getEndNanos() - validity.getRenewalIntervalNanos());
    } else if (reply.status() != RenewalReply.Status.UNDECIDED && isValid()) {
      markLost(MISSING_REASON);
    }
  }

  /** Also moves the timer forward to a limit that ends sooner. */
  private void renewBy(long timeNanos) {
    if (currentLock != null) {
      nextRenewalNanos = Math.min(nextRenewalNanos, timeNanos);
      scheduleTimer(currentLock);
    }
  }
}
