package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisMode;
import dev.latchkey.internal.redis.protocol.BatchCodec;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Routes each operation to the batcher of the primary that owns its key, and resends it after a
 * transient error. The entry point to one Redis deployment. Thread-safe.
 */
public final class OperationRouter {
  private static final Logger LOG = System.getLogger(OperationRouter.class.getName());
  private static final long RESEND_DELAY_NANOS = MILLISECONDS.toNanos(20);

  private final Scheduler scheduler;
  private final long timeoutNanos;
  private final boolean cluster;
  private final RedisErrors errors;
  private final PrimaryRegistry primaries;
  private final WatchedSlotRegistry watchedSlots;
  private final LockReclaimer reclaimer;

  /** Operations that wait for the first connect, or for {@link #RESEND_DELAY_NANOS}. */
  private final Queue<ScriptOperation<?>> deferredOperations = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean drainScheduled = new AtomicBoolean();
  private volatile boolean closed;

  public OperationRouter(
      RedisConfig config,
      Scheduler scheduler,
      RedisTransport transport,
      KeyLayout layout,
      DuplicateServerDetector duplicateDetector) {
    this.scheduler = scheduler;
    this.timeoutNanos = Scheduler.toNanos(config.timeout());
    this.cluster = config.mode() == RedisMode.CLUSTER;
    this.errors = new RedisErrors(config, config.describeServers());
    BatchCodec codec =
        new BatchCodec(
            layout, config.restartGrace(), config.trustEmptyStore(), transport::getNodeName);
    this.watchedSlots = new WatchedSlotRegistry(config, layout);
    this.reclaimer = new LockReclaimer(this, layout, scheduler);
    HeartbeatTask.Context heartbeatContext =
        new HeartbeatTask.Context(
            config,
            scheduler,
            new OperationFactory(layout),
            AuthorityCheck.createForMode(config, transport, layout, scheduler),
            reclaimer);
    PrimaryHandshake handshake =
        new PrimaryHandshake(config, layout, watchedSlots, duplicateDetector);
    this.primaries =
        new PrimaryRegistry(
            config,
            scheduler,
            transport,
            layout,
            connection ->
                new OperationBatcher(
                    new PrimarySession(
                        config,
                        scheduler,
                        connection,
                        codec,
                        handshake,
                        heartbeatContext,
                        () -> getPrimaries().findSlowestClockOffset()),
                    scheduler,
                    this::resendOperation));
  }

  public PrimaryRegistry getPrimaries() {
    return primaries;
  }

  public void setReclaimSource(ReclaimSource source) {
    reclaimer.setSource(source);
  }

  /** Returns whether a primary has been in recovery since this node first reached it. */
  public boolean isInFirstRecovery() {
    return watchedSlots.isAnyInFirstRecovery(scheduler.nowNanos());
  }

  /**
   * Returns whether the primary of {@code slot} has answered a heartbeat in the last few seconds.
   */
  public boolean wasRecentlyAvailable(int slot) {
    return watchedSlots.listOwnerTrackers(slot).stream()
        .anyMatch(tracker -> tracker.wasRecentlyAvailable(scheduler.nowNanos()));
  }

  /**
   * Estimates how long a call would wait for the primary of {@code slot}, if that grants nothing
   * now.
   */
  public long estimateWaitNanos(int slot) {
    return watchedSlots.listOwnerTrackers(slot).stream()
        .mapToLong(tracker -> tracker.estimateWaitNanos(scheduler.nowNanos()))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Returns the result of {@code operation}, which fails with a {@link StoreException}. */
  public <T> CompletableFuture<T> submit(ScriptOperation<T> operation) {
    operation.markSubmitted(scheduler.nowNanos());
    routeOperation(operation);
    return operation.getResult();
  }

  /** Closes the connections, and fails every operation that has no result yet. */
  public void close() {
    closed = true;
    primaries.close();
    drainDeferred(errors.createFailure(ErrorCode.CLOSED));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void routeOperation(ScriptOperation<?> operation) {
    if (!primaries.isDiscovered()) {
      if (deferOperation(operation)) {
        primaries.discoverPrimaries().whenComplete((unused, thrown) -> drainDeferred(thrown));
      }
      return;
    }
    OperationBatcher batcher = primaries.findBatcher(cluster ? operation.getSlot() : 0);
    if (batcher == null) {
      resendOperation(operation, errors.createNoPrimary(operation.getSlot()));
    } else {
      batcher.submit(operation);
    }
  }

  /** Resends immediately the first time and then after a delay, or at the timeout fails it. */
  private void resendOperation(ScriptOperation<?> operation, StoreException failure) {
    long nowNanos = scheduler.nowNanos();
    boolean isFirstResend = operation.markResent();
    if (!isFirstResend
        && nowNanos + 2 * RESEND_DELAY_NANOS > operation.getSubmittedNanos() + timeoutNanos) {
      operation.fail(failure);
      return;
    }
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(Level.DEBUG, "Resending " + operation + ": " + failure.getReason());
    }
    if (isFirstResend) {
      routeOperation(operation);
    } else if (deferOperation(operation)) {
      scheduler.scheduleAt(nowNanos + RESEND_DELAY_NANOS, () -> drainDeferred(null));
    }
  }

  /** Returns whether the caller must schedule {@link #drainDeferred}. */
  private boolean deferOperation(ScriptOperation<?> operation) {
    deferredOperations.add(operation);
    if (closed) {
      drainDeferred(errors.createFailure(ErrorCode.CLOSED));
      return false;
    }
    return !drainScheduled.getAndSet(true);
  }

  /** Routes the deferred operations, or fails them unless {@code thrown} is null. */
  private void drainDeferred(@Nullable Throwable thrown) {
    drainScheduled.set(false);
    List<ScriptOperation<?>> operations = new ArrayList<>();
    for (var next = deferredOperations.poll(); next != null; next = deferredOperations.poll()) {
      operations.add(next);
    }
    if (thrown == null) {
      operations.forEach(this::routeOperation);
    } else {
      StoreException failure = StoreException.of(thrown).asUnsent();
      operations.forEach(operation -> operation.fail(failure));
    }
  }
}
