package dev.latchkey.internal.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Observes the completion of the futures of several libraries. */
public final class FutureAdapter {
  private FutureAdapter() {}

  /**
   * Returns a future with the same outcome.
   *
   * @param future a {@link CompletionStage}, a {@link Future} or a Vert.x future
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is passed on.
  public static CompletableFuture<?> toCompletableFuture(Object future) {
    CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
    if (future instanceof Future<?> blockingFuture && !(future instanceof CompletionStage<?>)) {
      // An EJB's AsyncResult only wraps a value, and throws from isDone().
      if (future.getClass().getName().equals("jakarta.ejb.AsyncResult")
          || blockingFuture.isDone()) {
        awaitOutcome(blockingFuture, outcome);
      } else {
        Thread.ofVirtual()
            .name("latchkey-future")
            .start(() -> awaitOutcome(blockingFuture, outcome));
      }
      return outcome;
    }
    CompletionStage<?> stage =
        future instanceof CompletionStage<?> completionStage
            ? completionStage
            : VertxContextPropagator.toStage(future);
    stage.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            outcome.complete(value);
          } else {
            outcome.completeExceptionally(failure);
          }
        });
    return outcome;
  }

  private static void awaitOutcome(Future<?> future, CompletableFuture<@Nullable Object> outcome) {
    try {
      outcome.complete(future.get());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      outcome.completeExceptionally(e);
    } catch (ExecutionException | RuntimeException e) {
      outcome.completeExceptionally(e);
    }
  }
}
