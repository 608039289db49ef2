package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.ValidityLimit;
import dev.latchkey.internal.util.Scheduler;
import java.util.concurrent.CompletableFuture;

/** Writes this node's locks back to a primary whose epoch has changed. Thread-safe. */
final class LockReclaimer {
  /** A conflicting entry may be a grant that another node has rejected, and is rolling back. */
  private static final int MAX_CONFLICT_RETRIES = 10;

  private static final long CONFLICT_RETRY_DELAY_NANOS = MILLISECONDS.toNanos(50);

  private final OperationRouter router;
  private final KeyLayout layout;
  private final OperationFactory operations;
  private final Scheduler scheduler;
  private volatile ReclaimSource source = reclaimer -> CompletableFuture.completedFuture(null);

  LockReclaimer(OperationRouter router, KeyLayout layout, Scheduler scheduler) {
    this.router = router;
    this.layout = layout;
    this.operations = new OperationFactory(layout);
    this.scheduler = scheduler;
  }

  void setSource(ReclaimSource source) {
    this.source = source;
  }

  /** Completes once the node has reclaimed in {@code epoch}, or the epoch has changed again. */
  CompletableFuture<?> reclaimIfNeeded(
      PrimarySession session, ObservedMetadata metadata, long epoch) {
    if (metadata.getRegistration().hasReclaimed(epoch)) {
      return CompletableFuture.completedFuture(null);
    }
    return source
        .reclaimLocks(
            new ReclaimSource.Reclaimer() {
              @Override
              public boolean coversKey(String key) {
                // During a failover the routing may lag behind the server's own list of slots.
                int slot = layout.getSlot(key);
                return metadata.ownsSlot(slot)
                    || session.equals(router.getPrimaries().findSession(slot));
              }

              @Override
              public CompletableFuture<RenewalReply> reclaim(HolderEntry entry) {
                return reclaimEntry(entry, epoch, MAX_CONFLICT_RETRIES)
                    .exceptionallyCompose(thrown -> skipIfMigrating(thrown, metadata, epoch));
              }
            })
        .thenRun(() -> metadata.getRegistration().recordReclaim(epoch));
  }

  /**
   * A stalled slot migration must not block the report, on which all other locks depend. Its lock
   * is lost if the epoch has changed. If only the watched slot has, it keeps its earlier limit.
   */
  private static CompletableFuture<RenewalReply> skipIfMigrating(
      Throwable thrown, ObservedMetadata metadata, long epoch) {
    if (!TransportException.hasCode(
        StoreException.of(thrown).getCause(), ErrorCode.SLOT_MIGRATING)) {
      return CompletableFuture.failedFuture(thrown);
    }
    boolean isLost = metadata.getRegistration().hasMissedEpoch(epoch);
    return CompletableFuture.completedFuture(
        new RenewalReply(
            isLost ? RenewalReply.Status.MISSING : RenewalReply.Status.UNDECIDED,
            ValidityLimit.NONE));
  }

  private CompletableFuture<RenewalReply> reclaimEntry(
      HolderEntry entry, long epoch, int remainingRetries) {
    return router
        .submit(operations.createReclaim(entry, epoch, scheduler.nowNanos()))
        .thenCompose(
            reply ->
                reply.status() == RenewalReply.Status.CONFLICT && remainingRetries > 0
                    ? scheduler
                        .completeAfter(CONFLICT_RETRY_DELAY_NANOS)
                        .thenCompose(unused -> reclaimEntry(entry, epoch, remainingRetries - 1))
                    : CompletableFuture.completedFuture(reply));
  }
}
