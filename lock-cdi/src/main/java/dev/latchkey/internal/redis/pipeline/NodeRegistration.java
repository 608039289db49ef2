package dev.latchkey.internal.redis.pipeline;

import static dev.latchkey.internal.store.ValidityLimit.subtractDrift;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.Heartbeat;
import dev.latchkey.internal.store.ValidityLimit;
import dev.latchkey.internal.util.Scheduler;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * This node's session in the registry of one watched slot, its view, and the validity limit that
 * follows from them. It outlives a failover; docs/recovery.md has the rules. Thread-safe.
 */
final class NodeRegistration {
  /** Must match {@code recovery.lua}. */
  private static final long MIN_RECOVERY_NANOS = MILLISECONDS.toNanos(1_250);

  private final boolean enabled;
  private final long sessionTtlNanos;
  private final long restartGraceMillis;

  private volatile ExtensibleLimit limit = new ExtensibleLimit(0);
  private volatile long grantsFromNanos = Long.MAX_VALUE;
  private volatile long grantsUntilNanos;

  // The last epoch in which the node has completed each step of a recovery, in their order.
  private volatile long reclaimedEpoch;
  private volatile long reportedEpoch;
  private volatile long renewableEpoch;

  private volatile long staleBeforeEpoch;

  // Guarded by this.
  private List<String> view = List.of();
  private long viewVersion;
  private long longestGraceMillis;
  private boolean knowsUnregisteredNodes;
  private long firstReportedEpoch;
  private long confirmedUntilNanos;

  /** Until when the last reply that called this node confirmed counts as the first of two. */
  private long confirmedReplyUntilNanos;

  NodeRegistration(RedisConfig config) {
    this.enabled = config.isRecoveryEnabled();
    this.sessionTtlNanos = Scheduler.toNanos(config.maxValidity());
    this.restartGraceMillis = toMillis(Scheduler.toNanos(config.restartGrace()));
  }

  ValidityLimit getLimit() {
    return enabled ? limit : ValidityLimit.NONE;
  }

  /** Returns whether a renewal in {@code epoch} may extend a lease. */
  boolean acceptsRenewals(long epoch) {
    return !enabled || renewableEpoch == epoch;
  }

  /** Returns whether a grant in {@code epoch} is safe: the authority has just named its server. */
  boolean acceptsGrants(long epoch, long nowNanos) {
    return !enabled
        || (renewableEpoch == epoch && nowNanos >= grantsFromNanos && nowNanos < grantsUntilNanos);
  }

  boolean isEnabled() {
    return enabled;
  }

  boolean hasReclaimed(long epoch) {
    return !enabled || reclaimedEpoch == epoch;
  }

  /** Returns whether the node has reported in an earlier epoch, but not yet in {@code epoch}. */
  boolean hasMissedEpoch(long epoch) {
    return reportedEpoch != 0 && reportedEpoch != epoch;
  }

  boolean hasReported(long epoch) {
    return reportedEpoch == epoch;
  }

  /**
   * Returns the epoch of the last recovery that ended early, if this node took part in it, or 0.
   */
  long getStaleBeforeEpoch() {
    return staleBeforeEpoch;
  }

  synchronized boolean isConfirmed(long nowNanos) {
    return nowNanos < confirmedUntilNanos;
  }

  synchronized void recordReclaim(long epoch) {
    if (epoch > reclaimedEpoch) {
      reclaimedEpoch = epoch;
      // The version of another epoch must confirm no session in this one.
      viewVersion = 0;
    }
  }

  /**
   * Continues {@code previous} after the primary's watched slot has changed. The other nodes have
   * not moved to this registry yet, so it must treat them as unregistered.
   */
  synchronized void continueFrom(NodeRegistration previous) {
    knowsUnregisteredNodes = true;
    reportedEpoch = 0;
    reclaimedEpoch = 0;
    renewableEpoch = 0;
    grantsFromNanos = 0;
    limit = new ExtensibleLimit(previous.limit.endNanos);
  }

  /** Creates the next heartbeat. {@code toServerMillis} converts a time of this node. */
  synchronized Heartbeat createHeartbeat(
      long epoch, long authorityNanos, boolean isLeaving, LongUnaryOperator toServerMillis) {
    boolean isReport = reportedEpoch != epoch;
    return new Heartbeat(
        epoch,
        viewVersion,
        toServerMillis.applyAsLong(authorityNanos),
        confirmedUntilNanos == 0 ? 0 : Math.max(0, toServerMillis.applyAsLong(confirmedUntilNanos)),
        toMillis(sessionTtlNanos),
        Math.max(restartGraceMillis, longestGraceMillis),
        isReport && knowsUnregisteredNodes,
        isLeaving,
        isReport ? view : List.of());
  }

  /**
   * Applies the reply to a heartbeat in {@code epoch}, unless the node has reclaimed in a later
   * one.
   *
   * @param authorityNanos when the authority check that preceded the heartbeat was sent
   * @param mayHaveReplicated whether another server may be acting as the primary
   * @return whether another heartbeat would confirm this node or a new one
   */
  synchronized boolean recordReply(
      long epoch,
      Heartbeat.Reply reply,
      long authorityNanos,
      boolean mayHaveReplicated,
      boolean isInfoDenied,
      long nowNanos) {
    if (epoch != reclaimedEpoch) {
      return true;
    }
    boolean isConfirmed = reply.isConfirmed() && nowNanos < confirmedReplyUntilNanos;
    long sessionEndNanos = authorityNanos + subtractDrift(sessionTtlNanos);
    confirmedReplyUntilNanos = reply.isConfirmed() ? sessionEndNanos : 0;
    confirmedUntilNanos = isConfirmed ? sessionEndNanos : 0;
    long extensionNanos =
        subtractDrift(
            isConfirmed ? sessionTtlNanos : Math.min(sessionTtlNanos, MIN_RECOVERY_NANOS));
    if (reply.isOnlyPrimary() || !mayHaveReplicated) {
      limit = limit.extendTo(authorityNanos + extensionNanos, nowNanos);
      renewableEpoch = epoch;
    }
    // The grant window, which registry.lua relies on.
    grantsUntilNanos =
        authorityNanos + Math.min(extensionNanos / 2, subtractDrift(sessionTtlNanos / 4));
    // Older nodes may know of a data loss that this one cannot see. Without INFO that is any
    // restart.
    long provisionalGrantsNanos = isInfoDenied ? Long.MAX_VALUE : nowNanos + extensionNanos;
    grantsFromNanos = Math.min(grantsFromNanos, reply.isConfirmed() ? 0 : provisionalGrantsNanos);

    firstReportedEpoch = firstReportedEpoch == 0 ? epoch : firstReportedEpoch;
    reportedEpoch = epoch;
    if (reply.endedEarly() && epoch != firstReportedEpoch) {
      staleBeforeEpoch = epoch;
    }
    knowsUnregisteredNodes =
        reply.hasUnregisteredNodes() || (reply.isRecovering() && knowsUnregisteredNodes);
    longestGraceMillis =
        Math.max(reply.longestGraceMillis(), reply.isRecovering() ? longestGraceMillis : 0);
    List<String> newView = reply.view();
    if (newView != null) {
      view = newView;
      viewVersion = reply.viewVersion();
    }
    return reply.isConfirmed() && (!isConfirmed || newView != null);
  }

  private static long toMillis(long durationNanos) {
    return Math.ceilDiv(durationNanos, 1_000_000);
  }

  /** Once it has ended it stays so, because its locks may have been granted to others. */
  private static final class ExtensibleLimit implements ValidityLimit {
    private volatile long endNanos;

    ExtensibleLimit(long endNanos) {
      this.endNanos = endNanos;
    }

    @Override
    public long getEndNanos() {
      return endNanos;
    }

    ExtensibleLimit extendTo(long newEndNanos, long nowNanos) {
      if (nowNanos >= endNanos) {
        return new ExtensibleLimit(newEndNanos);
      }
      endNanos = Math.max(endNanos, newEndNanos);
      return this;
    }
  }
}
