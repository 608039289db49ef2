package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.Heartbeat;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SerialExecutor;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this node registered on one primary. Each round reclaims if the epoch has changed, checks
 * the authority, and sends a heartbeat. One round runs at a time. Thread-safe.
 */
final class HeartbeatTask {
  private static final Logger LOG = System.getLogger(HeartbeatTask.class.getName());
  private static final long INTERVAL_NANOS = SECONDS.toNanos(1);

  /** For a provisional node, during a recovery, and after a failure. */
  private static final long SHORT_INTERVAL_NANOS = MILLISECONDS.toNanos(150);

  /** What the tasks of one deployment share. */
  record Context(
      RedisConfig config,
      Scheduler scheduler,
      OperationFactory operations,
      AuthorityCheck authority,
      LockReclaimer reclaimer) {}

  private final PrimarySession session;
  private final Context context;
  private final Scheduler scheduler;
  private final SerialExecutor executor;
  private final long intervalNanos;
  private final CompletableFuture<Boolean> departure = new CompletableFuture<>();
  private volatile boolean leaving;
  private volatile @Nullable StoreException lastFailure;

  // Accessed only on the executor.
  private boolean running;
  private boolean repeatRequested;
  private long lastRoundEndNanos;
  private Scheduler.Timer timer = Scheduler.Timer.NONE;

  HeartbeatTask(PrimarySession session, Context context) {
    this.session = session;
    this.context = context;
    this.scheduler = context.scheduler();
    this.executor = new SerialExecutor(session, scheduler);
    this.intervalNanos =
        Math.min(INTERVAL_NANOS, Scheduler.toNanos(context.config().maxValidity()) / 10);
  }

  /**
   * Returns why the last round failed, or null if it did not, or the session has since reconnected.
   */
  @Nullable StoreException getLastFailure() {
    return lastFailure;
  }

  void restartAfterHandshake() {
    lastFailure = null;
    requestRound();
  }

  /** Starts a round now, or after the running one. Requires that a handshake has succeeded. */
  void requestRound() {
    if (context.config().isRecoveryEnabled()) {
      executor.execute(this::runRound);
    }
  }

  /** Ends the session in the registry, if the server is reachable. The result never fails. */
  CompletableFuture<Boolean> leaveRegistry() {
    leaving = true;
    if (context.config().isRecoveryEnabled() && session.getGuard().isReady()) {
      requestRound();
    } else {
      departure.complete(false);
    }
    return departure;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void runRound() {
    if (running || departure.isDone() || session.getGuard().isClosed()) {
      repeatRequested = true;
      return;
    }
    running = true;
    repeatRequested = false;
    timer.cancel();
    boolean isLeaving = leaving;
    long previousEndNanos = lastRoundEndNanos;
    session
        .getGuard()
        .connect()
        .thenCompose(unused -> reclaimAndSend(session.getHandshake(), previousEndNanos, isLeaving))
        .whenCompleteAsync(
            (delayNanos, thrown) -> finishRound(delayNanos, thrown, isLeaving), executor);
  }

  /** Completes with the delay before the next round. */
  private CompletableFuture<Long> reclaimAndSend(
      PrimaryHandshake.Result handshake, long previousEndNanos, boolean isLeaving) {
    ObservedMetadata metadata = handshake.metadata();
    NodeRegistration registration = metadata.getRegistration();
    long epoch = metadata.getEpochMicros();
    boolean allowsRecentCheck =
        lastFailure == null
            && registration.hasReported(epoch)
            && registration.isConfirmed(scheduler.nowNanos());
    return context
        .reclaimer()
        .reclaimIfNeeded(session, metadata, epoch)
        .thenCompose(
            unused ->
                context.authority().confirmPrimary(session, allowsRecentCheck, previousEndNanos))
        .thenCompose(
            authorityNanos ->
                sendHeartbeat(
                        handshake,
                        registration.createHeartbeat(
                            epoch, authorityNanos, isLeaving, session.getClock()::toServerMillis))
                    .thenApply(
                        reply ->
                            reply.isEmpty() || epoch != metadata.getEpochMicros()
                                ? 0
                                : handleReply(metadata, epoch, reply.get(), authorityNanos)));
  }

  /**
   * Bypasses the batcher, which could delay it, or reroute it to a primary that was not checked.
   */
  private CompletableFuture<Optional<Heartbeat.Reply>> sendHeartbeat(
      PrimaryHandshake.Result handshake, Heartbeat heartbeat) {
    var operation = context.operations().createHeartbeat(handshake.metadata().getSlot(), heartbeat);
    Batch batch = session.createBatch(handshake, List.of(operation));
    return batch
        .sendPipeline()
        .whenComplete(
            (replies, thrown) -> {
              if (thrown != null) {
                session.getGuard().markFailed();
              }
            })
        .thenCompose(
            replies -> {
              batch.completeOperations(replies, ScriptOperation::fail);
              return operation.getResult();
            });
  }

  private long handleReply(
      ObservedMetadata metadata, long epoch, Heartbeat.Reply reply, long authorityNanos) {
    long nowNanos = scheduler.nowNanos();
    NodeRegistration registration = metadata.getRegistration();
    boolean needsRepeat =
        registration.recordReply(
            epoch,
            reply,
            authorityNanos,
            metadata.mayHaveReplicated(),
            session.isInfoDenied(),
            nowNanos);
    metadata
        .getAvailability()
        .recordHeartbeat(
            session, reply.isRecovering(), registration.acceptsGrants(epoch, nowNanos), nowNanos);
    if (needsRepeat) {
      return 0;
    }
    return reply.isRecovering() || !registration.isConfirmed(nowNanos)
        ? Math.min(SHORT_INTERVAL_NANOS, intervalNanos)
        : intervalNanos;
  }

  private void finishRound(
      @Nullable Long delayNanos, @Nullable Throwable thrown, boolean wasLeaving) {
    running = false;
    lastRoundEndNanos = scheduler.nowNanos();
    StoreException failure = thrown == null ? null : session.getErrors().toStoreException(thrown);
    lastFailure = failure;
    if (failure != null && LOG.isLoggable(Level.DEBUG)) {
      LOG.log(Level.DEBUG, "A heartbeat to " + session + " failed: " + failure.getReason());
    }
    if (wasLeaving || (leaving && failure != null)) {
      departure.complete(failure == null);
    } else if (delayNanos != null && (repeatRequested || delayNanos == 0)) {
      runRound();
    } else {
      long waitNanos =
          delayNanos == null ? Math.min(SHORT_INTERVAL_NANOS, intervalNanos) : delayNanos;
      timer = scheduler.scheduleAt(lastRoundEndNanos + waitNanos, this::requestRound);
    }
  }
}
