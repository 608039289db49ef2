package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.ReleaseTask;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One server of a quorum. The quorum does not wait for its slowest servers, so this class keeps
 * each attempt's operations in order, and resends the releases that its server has missed.
 * Thread-safe.
 */
final class QuorumMember {
  private final RedisLockStore store;
  private final Scheduler scheduler;
  private final BooleanSupplier isMajorityReady;
  private final Map<Long, CompletableFuture<?>> lastOperationByAttemptId =
      new ConcurrentHashMap<>();

  private volatile long lastFailureNanos = -1;

  /** When an operation that may have reached the server last completed. */
  private volatile long lastDeliveryNanos = -1;

  QuorumMember(RedisLockStore store, Scheduler scheduler, BooleanSupplier isMajorityReady) {
    this.store = store;
    this.scheduler = scheduler;
    this.isMajorityReady = isMajorityReady;
  }

  /** Sends {@code operation} once the previous operation of {@code attempt} has completed. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes complete the result.
  <T> CompletableFuture<T> sendInOrder(
      AcquireAttempt attempt, Function<RedisLockStore, CompletableFuture<T>> operation) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable sendTask =
        () ->
            sendUnlessDown(operation)
                .whenComplete(
                    (reply, thrown) -> {
                      recordOutcome(thrown);
                      lastOperationByAttemptId.remove(attempt.id(), result);
                      if (thrown == null) {
                        result.complete(reply);
                      } else {
                        result.completeExceptionally(thrown);
                      }
                    });
    runAfter(lastOperationByAttemptId.put(attempt.id(), result), sendTask);
    return result;
  }

  /**
   * Call when {@code attempt} has ended. If the server may have recorded it and missed its release,
   * the release is retried until the lease has expired. A server that was down throughout needs
   * none.
   */
  void ensureReleased(AcquireAttempt attempt, long holdAtLeastNanos) {
    runAfter(
        lastOperationByAttemptId.get(attempt.id()),
        () -> {
          if (Math.min(lastFailureNanos, lastDeliveryNanos) >= attempt.startNanos()) {
            new ReleaseTask(
                    attempt,
                    () -> sendUnlessDown(server -> server.release(attempt, holdAtLeastNanos)),
                    scheduler,
                    scheduler.nowNanos() + store.getTimeoutNanos(),
                    attempt.options().leaseNanos())
                .send(wasMissing -> {}, () -> {});
          }
        });
  }

  /** Waits for the operations that no majority waited for. Each completes within the timeout. */
  void awaitPendingOperations() {
    CompletableFuture.allOf(lastOperationByAttemptId.values().toArray(CompletableFuture<?>[]::new))
        .handle((unused, thrown) -> true)
        .join();
  }

  private void recordOutcome(@Nullable Throwable thrown) {
    long nowNanos = scheduler.nowNanos();
    if (thrown != null) {
      lastFailureNanos = nowNanos;
    }
    if (thrown == null || StoreException.of(thrown).getKind() != StoreException.Kind.NOT_EXECUTED) {
      lastDeliveryNanos = nowNanos;
    }
  }

  private <T> CompletableFuture<T> sendUnlessDown(
      Function<RedisLockStore, CompletableFuture<T>> operation) {
    if (store.hasFailed() && isMajorityReady.getAsBoolean()) {
      // Operations for an unresponsive server would otherwise accumulate.
      return CompletableFuture.failedFuture(
          new StoreException(StoreException.Kind.NOT_EXECUTED, store + " is down."));
    }
    return operation.apply(store);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task runs after either outcome.
  private static void runAfter(@Nullable CompletableFuture<?> previous, Runnable task) {
    if (previous == null) {
      task.run();
    } else {
      previous.whenComplete((reply, thrown) -> task.run());
    }
  }
}
