package dev.latchkey.internal.engine;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The stage that {@code whenLost()} returns. All callers of one handle share it, so repeated calls
 * retain nothing. A callback that blocks delays no other callback.
 */
@SuppressWarnings("NullAway") // A stage of Void completes with null.
final class LossSignal extends CompletableFuture<Void> {
  private final Set<CompletableFuture<Void>> copies = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean fired = new AtomicBoolean();

  /** Returns a copy, so that one caller's cancellation or timeout does not affect the others. */
  @Override
  // The removal cannot fail, and a CompletableFuture is equal only to itself.
  @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"})
  public CompletableFuture<Void> toCompletableFuture() {
    CompletableFuture<Void> copy = new CompletableFuture<>();
    copies.add(copy);
    copy.whenComplete((value, thrown) -> copies.remove(copy));
    if (fired.get()) {
      copy.complete(null);
    }
    return copy;
  }

  /** Completes this stage and its copies. Only the first call has an effect. */
  void fire(Executor callbackExecutor) {
    if (fired.compareAndSet(false, true)) {
      completeConcurrently(this, callbackExecutor);
      copies.forEach(copy -> completeConcurrently(copy, callbackExecutor));
    }
  }

  /**
   * Every thread that calls {@code complete} runs pending callbacks, one after another. With a
   * thread for each callback, none is left waiting behind one that blocks.
   */
  private static void completeConcurrently(CompletableFuture<Void> stage, Executor executor) {
    int threadCount = Math.max(1, stage.getNumberOfDependents());
    for (int started = 0; started < threadCount; started++) {
      executor.execute(() -> stage.complete(null));
    }
  }
}
