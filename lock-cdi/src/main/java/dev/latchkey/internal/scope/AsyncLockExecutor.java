package dev.latchkey.internal.scope;

import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.Objects.requireNonNull;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.internal.engine.AcquireResult;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.HeldLock;
import dev.latchkey.internal.engine.KeyRequest;
import dev.latchkey.internal.engine.MultiKeyAcquisition;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.util.EventLoopDetector;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds locks for a body that ends after its method has returned. No thread waits for the lock. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed on to the caller's stage.
public final class AsyncLockExecutor {
  /** The locked code. */
  public interface AsyncBody {
    /**
     * Starts the work, and returns a stage that completes when it has ended.
     *
     * @param callerFuture the future that the caller has, and may cancel
     */
    CompletionStage<?> start(CompletableFuture<?> callerFuture) throws Exception;
  }

  private final ScopeStack scopeStack;
  private final EventLoopDetector eventLoopDetector;

  /** Creates an executor. The parameters are those of {@link BlockingLockExecutor}. */
  public AsyncLockExecutor(ScopeStack scopeStack, EventLoopDetector eventLoopDetector) {
    this.scopeStack = scopeStack;
    this.eventLoopDetector = eventLoopDetector;
  }

  /**
   * Acquires the keys, starts {@code body}, and releases them when its stage completes. Cancelling
   * the result cancels the wait, but not a body that has started.
   *
   * @param callerContext where the body starts and the result completes
   * @param busyFallback supplies the result in place of a {@link LockBusyException}; null to fail
   */
  public CompletableFuture<@Nullable Object> executeWithLock(
      MultiKeyRequest request,
      Executor callerContext,
      AsyncBody body,
      @Nullable Supplier<@Nullable Object> busyFallback) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    CompletableFuture<LockHandle> handleFuture = acquireHandle(request);
    result.whenComplete((value, thrown) -> handleFuture.cancel(false));
    handleFuture.whenComplete(
        (handle, failure) -> {
          if (failure == null) {
            runBody(new LockScope((DefaultLockHandle) handle, null), callerContext, body, result);
          } else if (failure instanceof LockBusyException && busyFallback != null) {
            completeInContext(callerContext, result, busyFallback.get(), null);
          } else {
            completeInContext(callerContext, result, null, failure);
          }
        });
    return result;
  }

  /** Like {@link #executeWithLock}, but waits for the keys and starts the body on this thread. */
  public CompletableFuture<@Nullable Object> executeOnCallerThread(
      MultiKeyRequest request, AsyncBody body, @Nullable Supplier<@Nullable Object> busyFallback) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    rejectReentry(request);
    AcquireResult<DefaultLockHandle> acquired =
        new BlockingLockExecutor(scopeStack, eventLoopDetector).acquireHandle(request, true);
    if (busyFallback != null && acquired.isBusy()) {
      result.complete(busyFallback.get());
    } else {
      runBody(new LockScope(acquired.getOrThrow(), null), Runnable::run, body, result);
    }
    return result;
  }

  /** The future completes on a dispatched thread. Cancelling or completing it cancels the wait. */
  CompletableFuture<LockHandle> acquireHandle(MultiKeyRequest request) {
    try {
      if (scopeStack.isTransactionActive()) {
        throw new IllegalStateException(
            "An asynchronous lock cannot be acquired inside a JTA transaction, which would not wait"
                + " for it. Acquire the lock first, and begin the transaction under it.");
      }
      rejectReentry(request);
    } catch (IllegalStateException e) {
      return CompletableFuture.failedFuture(e);
    }
    List<KeyRequest> keyRequests = request.keyRequests();
    if (keyRequests.isEmpty()) {
      return CompletableFuture.completedFuture(
          new DefaultLockHandle(keyRequests, List.of(), eventLoopDetector));
    }
    CompletableFuture<LockHandle> handleFuture = new CompletableFuture<>();
    MultiKeyAcquisition acquisition = MultiKeyAcquisition.start(request.withKeys(keyRequests));
    handleFuture.whenComplete((handle, thrown) -> acquisition.cancel());
    acquisition
        .getResultFuture()
        .thenAcceptAsync(
            result -> {
              acquisition.reportResult(
                  handleFuture.isDone()
                      ? AcquireResult.cancelled(keyRequests.getFirst().key())
                      : result);
              switch (result) {
                case AcquireResult.Failed<List<HeldLock>> failed ->
                    handleFuture.completeExceptionally(failed.exceptionFactory().get());
                case AcquireResult.Acquired<List<HeldLock>>(List<HeldLock> locks) -> {
                  DefaultLockHandle handle =
                      new DefaultLockHandle(keyRequests, locks, eventLoopDetector);
                  if (!handleFuture.complete(handle)) {
                    handle.releaseLocks(false);
                  }
                }
              }
            },
            getDispatchExecutor(keyRequests));
    return handleFuture;
  }

  private void rejectReentry(MultiKeyRequest request) {
    for (KeyRequest keyRequest : request.keyRequests()) {
      if (scopeStack.findHeldLock(keyRequest) != null) {
        throw new IllegalStateException(
            "Lock "
                + quote(keyRequest.key())
                + " is held by the calling scope, and an asynchronous call never re-enters. Make"
                + " the call after that scope has ended.");
      }
    }
  }

  private void runBody(
      LockScope scope,
      Executor callerContext,
      AsyncBody body,
      CompletableFuture<@Nullable Object> result) {
    // As a dependent stage, so that the keys are released even if the context rejects the task.
    CompletableFuture.completedFuture(scope)
        .thenApplyAsync(sameScope -> startBody(sameScope, body, result), callerContext)
        .<@Nullable Object>thenCompose(stage -> stage.thenApply(value -> value))
        .whenComplete(
            (value, wrapped) ->
                endScope(
                    scope,
                    callerContext,
                    result,
                    value,
                    wrapped instanceof CompletionException ? wrapped.getCause() : wrapped));
  }

  private CompletionStage<?> startBody(
      LockScope scope, AsyncBody body, CompletableFuture<?> result) {
    if (result.isDone()) {
      return CompletableFuture.failedFuture(new CancellationException());
    }
    try {
      return requireNonNull(
          scopeStack.runInScope(scope, () -> body.start(result)),
          "A locked method returned null in place of its stage.");
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static void endScope(
      LockScope scope,
      Executor callerContext,
      CompletableFuture<@Nullable Object> result,
      @Nullable Object value,
      @Nullable Throwable thrown) {
    CompletableFuture<?> release = scope.endTask(thrown == null);
    Runnable completeResult =
        () -> {
          LockLostException loss = scope.resolveLossException(thrown);
          completeInContext(callerContext, result, value, loss == null ? thrown : loss);
        };
    List<KeyRequest> keyRequests = scope.getHandle().getKeyRequests();
    if (keyRequests.isEmpty()) {
      completeResult.run();
    } else {
      // A release completes on an I/O thread, where the caller's continuations must not run.
      release.thenRunAsync(completeResult, getDispatchExecutor(keyRequests));
    }
  }

  private static Executor getDispatchExecutor(List<KeyRequest> keyRequests) {
    return keyRequests.getFirst().engine().getScheduler()::dispatch;
  }

  private static void completeInContext(
      Executor callerContext,
      CompletableFuture<@Nullable Object> result,
      @Nullable Object value,
      @Nullable Throwable thrown) {
    Runnable completion =
        thrown == null ? () -> result.complete(value) : () -> result.completeExceptionally(thrown);
    try {
      callerContext.execute(completion);
    } catch (RuntimeException contextClosed) {
      completion.run();
    }
  }
}
