package dev.latchkey.internal.redis.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.store.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Blocks an operator's thread on a store's futures, until one deadline. */
final class Deadline {
  /** How long to wait for the remaining servers of a quorum once enough have replied. */
  private static final long STRAGGLER_TIMEOUT_NANOS = MILLISECONDS.toNanos(50);

  private final long deadlineNanos;
  private final String timeoutMessage;

  /** Creates a deadline whose timeout is not reported to the user. */
  Deadline(long timeoutNanos) {
    this(timeoutNanos, "");
  }

  Deadline(long timeoutNanos, String timeoutMessage) {
    this.deadlineNanos = System.nanoTime() + timeoutNanos;
    this.timeoutMessage = timeoutMessage;
  }

  <T> T awaitResult(CompletableFuture<T> future) throws StoreException {
    try {
      return future.get(deadlineNanos - System.nanoTime(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw StoreException.of(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw new StoreException(StoreException.Kind.UNKNOWN, timeoutMessage);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(StoreException.Kind.UNKNOWN, "the wait was interrupted.");
    }
  }

  /**
   * Waits for {@code requiredCount} successes, and then up to {@link #STRAGGLER_TIMEOUT_NANOS} for
   * the other futures.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are counted.
  void awaitSuccesses(List<? extends CompletableFuture<?>> futures, int requiredCount)
      throws StoreException {
    CompletableFuture<Boolean> decision = new CompletableFuture<>();
    AtomicInteger missingSuccesses = new AtomicInteger(requiredCount);
    AtomicInteger tolerableFailures = new AtomicInteger(futures.size() - requiredCount);
    for (CompletableFuture<?> future : futures) {
      future.whenComplete(
          (value, thrown) -> {
            if (thrown == null && missingSuccesses.decrementAndGet() == 0) {
              decision.complete(true);
            } else if (thrown != null && tolerableFailures.getAndDecrement() == 0) {
              decision.completeExceptionally(thrown);
            }
          });
    }
    awaitResult(decision);
    new Deadline(STRAGGLER_TIMEOUT_NANOS).awaitCompletion(futures);
  }

  /** Returns once all {@code futures} have succeeded or failed, or at the deadline. */
  void awaitCompletion(Collection<? extends CompletableFuture<?>> futures) {
    try {
      awaitResult(CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)));
    } catch (StoreException e) {
      // The caller checks each future's state.
    }
  }

  static boolean hasSucceeded(CompletableFuture<?> future) {
    return future.state() == Future.State.SUCCESS;
  }
}
