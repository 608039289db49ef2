package dev.latchkey.internal.runtime;

import dev.latchkey.internal.scope.AsyncLockExecutor;
import dev.latchkey.internal.scope.ScopeStack;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adapts a locked {@link Uni} to a locked stage, once for each subscription. As without a lock, the
 * method runs in its caller's context, and its {@code Uni} in the subscriber's.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed on to the subscriber.
public final class UniAdapter {
  private UniAdapter() {}

  /**
   * Returns the {@code Uni} that the caller receives.
   *
   * @param lockExecutor runs a body under the lock, in the caller's context
   * @param method returns the method's own {@code Uni}
   * @param contextCapturer returns an executor for the context of the thread that calls it
   */
  public static Object createLockedUni(
      Function<AsyncLockExecutor.AsyncBody, CompletableFuture<@Nullable Object>> lockExecutor,
      Callable<Object> method,
      Supplier<Executor> contextCapturer,
      ScopeStack scopeStack) {
    return Uni.createFrom()
        .<@Nullable Object>emitter(
            subscriber -> {
              Executor subscriberContext = contextCapturer.get();
              CompletableFuture<@Nullable Object> result =
                  lockExecutor.apply(
                      callerFuture -> {
                        Uni<?> upstream = (Uni<?>) method.call();
                        return CompletableFuture.supplyAsync(
                                () ->
                                    subscribeUpstream(upstream, subscriber.context(), callerFuture),
                                scopeStack.propagateScope(subscriberContext))
                            .thenCompose(Function.identity());
                      });
              forwardResult(result, subscriber, subscriberContext);
            });
  }

  /** Returns {@code uni} with {@code mapper} applied to its item. */
  public static Object mapItem(Object uni, Function<@Nullable Object, @Nullable Object> mapper) {
    return ((Uni<?>) uni).map(mapper);
  }

  /** Returns a stage that completes when {@code upstream} has ended or has been cancelled. */
  private static CompletableFuture<@Nullable Object> subscribeUpstream(
      Uni<?> upstream, Context context, CompletableFuture<?> callerFuture) {
    CompletableFuture<@Nullable Object> completion = new CompletableFuture<>();
    Cancellable subscription =
        upstream.subscribe().with(context, completion::complete, completion::completeExceptionally);
    callerFuture.whenComplete(
        (value, failure) -> {
          if (callerFuture.isCancelled()) {
            // In this order, so that the work has stopped before the lock is released.
            try {
              subscription.cancel();
            } finally {
              completion.cancel(false);
            }
          }
        });
    return completion;
  }

  private static void forwardResult(
      CompletableFuture<@Nullable Object> result,
      UniEmitter<? super @Nullable Object> subscriber,
      Executor subscriberContext) {
    AtomicBoolean terminated = new AtomicBoolean();
    subscriber.onTermination(
        () -> {
          terminated.set(true);
          result.cancel(false);
        });
    result.whenComplete(
        (value, failure) -> {
          Runnable emitOutcome =
              () -> {
                if (failure == null) {
                  subscriber.complete(value);
                } else if (!terminated.get()) {
                  subscriber.fail(failure);
                }
              };
          try {
            subscriberContext.execute(emitOutcome);
          } catch (RuntimeException contextClosed) {
            emitOutcome.run();
          }
        });
  }
}
