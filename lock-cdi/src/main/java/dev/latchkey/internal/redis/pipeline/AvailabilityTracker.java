package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger.Level;
import java.time.Instant;

/**
 * Follows the outages and recoveries of one watched slot through its heartbeats. It logs the start
 * and the end of each recovery, since an HTTP 503 omits the reason. Thread-safe.
 */
final class AvailabilityTracker {
  /** A recovery that lasts longer is probably waiting for a dead node. */
  private static final long EARLY_END_TIMEOUT_NANOS = SECONDS.toNanos(3);

  /** How long after its end the first recovery still counts as running. */
  private static final long FIRST_RECOVERY_MARGIN_NANOS = SECONDS.toNanos(1);

  /** An outage that lasts longer is probably no restart, so calls stop waiting for its end. */
  private static final long RESTART_TIMEOUT_NANOS = SECONDS.toNanos(3);

  private volatile long firstRecoveryUntilNanos;

  // Guarded by this. A time is 0 if there is none.
  private long lastHeartbeatNanos;
  private long recoveryStartNanos;
  private long recoveryEndNanos;
  private boolean hasAcceptedGrants;

  synchronized void recordHeartbeat(
      PrimarySession session, boolean isRecovering, boolean acceptsGrants, long nowNanos) {
    if (isRecovering && recoveryStartNanos == 0) {
      recoveryStartNanos = nowNanos;
      session.logMessage(Level.WARNING, describeRecovery(session));
    } else if (!isRecovering && recoveryStartNanos != 0) {
      session.logMessage(
          Level.INFO,
          "%s grants locks, after a recovery of %dms."
              .formatted(session, (nowNanos - recoveryStartNanos) / 1_000_000));
      recoveryStartNanos = 0;
    }
    lastHeartbeatNanos = nowNanos;
    recoveryEndNanos = nowNanos + session.getRemainingGraceNanos();
    if (!hasAcceptedGrants && (isRecovering || !acceptsGrants || firstRecoveryUntilNanos != 0)) {
      firstRecoveryUntilNanos = recoveryEndNanos + FIRST_RECOVERY_MARGIN_NANOS;
    }
    hasAcceptedGrants |= !isRecovering && acceptsGrants;
  }

  synchronized boolean wasRecentlyAvailable(long nowNanos) {
    return lastHeartbeatNanos != 0 && nowNanos - lastHeartbeatNanos < RESTART_TIMEOUT_NANOS;
  }

  synchronized boolean isRecovering() {
    return recoveryStartNanos != 0;
  }

  boolean isInFirstRecovery(long nowNanos) {
    return nowNanos < firstRecoveryUntilNanos;
  }

  /**
   * Estimates how long a call would have to wait while nothing is granted: for the rest of a
   * recovery, or for as long as an outage has lasted.
   */
  synchronized long estimateWaitNanos(long nowNanos) {
    if (lastHeartbeatNanos == 0) {
      return Long.MAX_VALUE;
    }
    boolean awaitsFullGrace =
        hasAcceptedGrants
            && recoveryStartNanos != 0
            && nowNanos - recoveryStartNanos > EARLY_END_TIMEOUT_NANOS;
    return Math.max(
        nowNanos - lastHeartbeatNanos, awaitsFullGrace ? recoveryEndNanos - nowNanos : 0);
  }

  private String describeRecovery(PrimarySession session) {
    Instant latestEnd = Instant.now().plusNanos(session.getRemainingGraceNanos());
    return hasAcceptedGrants
        ? session
            + " may have lost locks that are still in use, so it grants nothing until all nodes"
            + " have reclaimed theirs, or until "
            + latestEnd
            + "."
        : session
            + " is new or may have lost locks that are still in use, so it grants nothing until "
            + latestEnd
            + " at the latest."
            + session.getErrors().getNewServerHint();
  }
}
