package dev.latchkey.internal.engine;

import static java.time.Duration.ofMillis;

import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.ValidityLimit;
import dev.latchkey.internal.util.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heartbeats, reclaims and validity limit of a simulated node. Accessed only on the test
 * thread.
 */
final class SimulatedSession implements ReclaimSource.Reclaimer {
  private static final long INTERVAL_NANOS = ofMillis(200).toNanos();

  private final SimulatedNetwork.Node node;
  private final int nodeIndex;
  private final RecoveringStore store;
  private final Scheduler clock;
  private ReclaimSource source;
  private AtomicLong limitNanos = new AtomicLong();
  private long seenEpoch;
  private long reclaimedEpoch;
  private boolean started;
  private boolean leaving;

  SimulatedSession(
      SimulatedNetwork.Node node, int nodeIndex, RecoveringStore store, Scheduler clock) {
    this.node = node;
    this.nodeIndex = nodeIndex;
    this.store = store;
    this.clock = clock;
  }

  void setSource(ReclaimSource source) {
    this.source = source;
  }

  /** Without this call the node has no limit, and its store must not lose data. */
  void startHeartbeats() {
    started = true;
    runRound();
  }

  /** Ends the session with the next heartbeat. The node must hold no lock. */
  void leave() {
    leaving = true;
  }

  ValidityLimit getLimit() {
    return started ? limitNanos::get : ValidityLimit.NONE;
  }

  /** Returns the epoch in which a request that is sent now must run to have a valid reply. */
  long getUsableEpoch() {
    return started ? reclaimedEpoch : store.getEpoch();
  }

  @Override
  public boolean coversKey(String key) {
    return true;
  }

  @Override
  public CompletableFuture<RenewalReply> reclaim(HolderEntry entry) {
    ValidityLimit limit = getLimit();
    return node.sendOperation(
            "reclaim", () -> store.reclaim(node.toGlobalAttempt(entry.attempt()), entry))
        .thenApply(reply -> new RenewalReply(reply.status(), limit));
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void runRound() {
    long epoch = seenEpoch;
    boolean isLeaving = leaving;
    CompletableFuture<?> reclaim =
        epoch == reclaimedEpoch
            ? CompletableFuture.completedFuture(null)
            : source.reclaimLocks(this);
    reclaim
        .thenCompose(unused -> sendHeartbeat(epoch, isLeaving))
        .whenComplete(
            (unused, thrown) -> {
              if (!isLeaving) {
                clock.scheduleAt(clock.nowNanos() + INTERVAL_NANOS, this::runRound);
              }
            });
  }

  private CompletableFuture<Void> sendHeartbeat(long epoch, boolean isLeaving) {
    long endNanos = clock.nowNanos() + RecoveringStore.LIMIT_EXTENSION_NANOS;
    return node.sendOperation(
            "heartbeat",
            () -> store.recordHeartbeat(nodeIndex, epoch, isLeaving) ? epoch : store.getEpoch())
        .thenAccept(
            storeEpoch -> {
              seenEpoch = storeEpoch;
              if (storeEpoch == epoch) {
                reclaimedEpoch = epoch;
                limitNanos = limitNanos.get() > clock.nowNanos() ? limitNanos : new AtomicLong();
                limitNanos.set(endNanos);
              }
            });
  }
}
