package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SerialExecutor;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Combines the operations for one primary that arrive while others are in flight. It uses no timer:
 * a single operation is sent immediately. Any thread may submit.
 *
 * <p>A further batch is sent once it is as large as the average in flight, which keeps batches few
 * and large: at low latency, their cost limits throughput. At high latency the round trip does, so
 * half that size suffices, and the next batch is sent before the last one's callers are resumed.
 */
final class OperationBatcher {
  private static final Logger LOG = System.getLogger(OperationBatcher.class.getName());
  private static final int MAX_BATCHES_IN_FLIGHT = 8;
  private static final long SLOW_ROUND_TRIP_NANOS = MICROSECONDS.toNanos(500);

  /** Latency is high initially, and after this many consecutive slow round trips. */
  private static final int HIGH_LATENCY_ROUND_TRIPS = 64;

  /** At low latency, the minimum batch size while another batch is in flight. */
  private static final int MIN_CONCURRENT_BATCH_SIZE = 8;

  /** Bounds how long one script call blocks Redis's other clients. */
  private static final int MAX_BATCH_SIZE = 256;

  private final PrimarySession session;
  private final ConnectionGuard guard;
  private final RedisErrors errors;
  private final Scheduler scheduler;
  private final BiConsumer<ScriptOperation<?>, StoreException> resender;
  private final SerialExecutor executor;

  private final PendingOperations pending = new PendingOperations();

  /** The number of pending operations at which the next batch is sent. */
  private volatile int sendThreshold = 1;

  /** Whether a pending operation may be one that must not wait for a larger batch. */
  private volatile boolean hasUrgentOperation;

  // Accessed only on the executor.
  private final Set<Batch> batchesInFlight = new HashSet<>();
  private int operationsInFlight;
  private boolean connecting;
  private int consecutiveSlowRoundTrips = HIGH_LATENCY_ROUND_TRIPS;

  /**
   * Creates an idle batcher.
   *
   * @param resender receives an operation to route again, and its failure should it time out
   */
  OperationBatcher(
      PrimarySession session,
      Scheduler scheduler,
      BiConsumer<ScriptOperation<?>, StoreException> resender) {
    this.session = session;
    this.guard = session.getGuard();
    this.errors = session.getErrors();
    this.scheduler = scheduler;
    this.resender = resender;
    this.executor = new SerialExecutor(session, scheduler);
  }

  PrimarySession getSession() {
    return session;
  }

  boolean isReady() {
    return guard.isReady();
  }

  boolean hasFailed() {
    return guard.hasFailed();
  }

  void submit(ScriptOperation<?> operation) {
    int pendingCount = pending.addOperation(operation);
    if (operation.isFair()) {
      hasUrgentOperation = true;
    }
    if (pendingCount >= sendThreshold || operation.isFair()) {

      executor.execute(this::sendPendingBatches);
    }
  }

  /** Ends the session. Pending and later operations go to the resender. */
  void retireSession() {
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(Level.DEBUG, "Retiring the session of " + session + ".");
    }
    guard.close();
  }

  /** Also fails the batches in flight, since their timeouts will no longer fire. */
  void close() {
    retireSession();
    executor.execute(
        () ->
            List.copyOf(batchesInFlight)
                .forEach(batch -> failBatch(batch, new TransportException(ErrorCode.CLOSED))));
  }

  private void sendPendingBatches() {
    while (true) {
      sendThreshold = computeSendThreshold();
      if (pending.getCount() < sendThreshold) {
        return;
      }
      if (guard.isReady()) {
        sendBatch(session.createBatch(session.getHandshake(), pollPending(MAX_BATCH_SIZE)));
      } else {
        connectSession();
      }
    }
  }

  private int computeSendThreshold() {
    int batchCount = batchesInFlight.size();
    if (connecting || batchCount == MAX_BATCHES_IN_FLIGHT) {
      return Integer.MAX_VALUE;
    } else if (batchCount == 0) {
      return 1;
    } else if (isHighLatency()) {
      return Math.max(1, operationsInFlight / (2 * batchCount));
    }
    // A batch that waits for a replica may be slow, so a small one does not wait behind it.
    int minBatchSize =
        hasUrgentOperation || session.getRequiredAcks() > 0 ? 1 : MIN_CONCURRENT_BATCH_SIZE;
    return Math.max(minBatchSize, operationsInFlight / batchCount);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void connectSession() {
    connecting = true;
    guard
        .connect()
        .whenCompleteAsync(
            (unused, thrown) -> {
              connecting = false;
              if (thrown != null) {
                failUnsent(pollPending(Integer.MAX_VALUE), StoreException.of(thrown));
              }
              sendPendingBatches();
            },
            executor);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  private void sendBatch(Batch batch) {
    long sentAtNanos = scheduler.nowNanos();
    batchesInFlight.add(batch);
    operationsInFlight += batch.getOperations().size();
    batch
        .sendPipeline()
        .whenCompleteAsync(
            (replies, thrown) -> {
              if (thrown != null) {
                failBatch(batch, thrown);
              } else if (removeInFlight(batch)) {
                completeBatch(batch, replies, scheduler.nowNanos() - sentAtNanos);
              }
            },
            executor);
  }

  private void completeBatch(Batch batch, List<Object> replies, long roundTripNanos) {
    consecutiveSlowRoundTrips =
        roundTripNanos > SLOW_ROUND_TRIP_NANOS
            ? Math.min(consecutiveSlowRoundTrips + 1, HIGH_LATENCY_ROUND_TRIPS)
            : 0;
    if (isHighLatency()) {
      sendPendingBatches();
    }
    try {
      batch.completeOperations(replies, resender);
    } catch (RuntimeException | LinkageError e) {
      failOperations(batch.getOperations(), StoreException.of(e));
    }
    sendPendingBatches();
  }

  private void failBatch(Batch batch, Throwable thrown) {
    if (!removeInFlight(batch)) {
      return;
    }
    StoreException failure = errors.toStoreException(thrown);
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(
          Level.DEBUG,
          "A batch of " + batch.getOperations().size() + " operations for " + session + " failed.",
          failure);
    }
    if (failure.getKind() == StoreException.Kind.INTERNAL_ERROR) {
      failOperations(batch.getOperations(), failure);
    } else {
      guard.markFailed();
      if (thrown instanceof TransportException error && error.isUnsent()) {
        failUnsent(batch.getOperations(), failure);
      } else {
        failOperations(batch.getOperations(), failure.withKind(StoreException.Kind.UNKNOWN));
      }
      // The pending operations would otherwise wait for a second timeout.
      failUnsent(pollPending(Integer.MAX_VALUE), failure);
    }
    sendPendingBatches();
  }

  private boolean isHighLatency() {
    return consecutiveSlowRoundTrips == HIGH_LATENCY_ROUND_TRIPS;
  }

  private boolean removeInFlight(Batch batch) {
    if (!batchesInFlight.remove(batch)) {
      return false;
    }
    operationsInFlight -= batch.getOperations().size();
    return true;
  }

  private void failUnsent(List<ScriptOperation<?>> operations, StoreException failure) {
    if (errors.requiresRerouting(failure)) {
      StoreException primaryChanged = errors.createFailure(ErrorCode.PRIMARY_CHANGED);
      operations.forEach(operation -> resender.accept(operation, primaryChanged));
    } else {
      failOperations(operations, failure.asUnsent());
    }
  }

  private static void failOperations(List<ScriptOperation<?>> operations, StoreException failure) {
    operations.forEach(operation -> operation.fail(failure));
  }

  private List<ScriptOperation<?>> pollPending(int maxCount) {
    hasUrgentOperation = false;
    return pending.pollOperations(maxCount);
  }
}
