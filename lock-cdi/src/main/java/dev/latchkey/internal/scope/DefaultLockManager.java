package dev.latchkey.internal.scope;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.engine.AcquireResult;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.util.EventLoopDetector;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The programmatic API over one engine, which it does not own. Thread-safe. */
public final class DefaultLockManager implements LockManager {
  private final LockEngine engine;
  private final ScopeStack scopeStack;
  private final BlockingLockExecutor blockingExecutor;
  private final AsyncLockExecutor asyncExecutor;

  /** Creates a manager. {@link BlockingLockExecutor} describes the other parameters. */
  public DefaultLockManager(
      LockEngine engine, ScopeStack scopeStack, EventLoopDetector eventLoopDetector) {
    this.engine = engine;
    this.scopeStack = scopeStack;
    this.blockingExecutor = new BlockingLockExecutor(scopeStack, eventLoopDetector);
    this.asyncExecutor = new AsyncLockExecutor(scopeStack, eventLoopDetector);
  }

  @Override
  public LockHandle acquire(LockRequest request) {
    return blockingExecutor.acquireHandle(resolveRequest(request), true).getOrThrow();
  }

  @Override
  public Optional<LockHandle> tryAcquire(LockRequest request) {
    AcquireResult<DefaultLockHandle> result =
        blockingExecutor.acquireHandle(resolveRequest(request), true);
    return result.isBusy() ? Optional.empty() : Optional.of(result.getOrThrow());
  }

  @Override
  public CompletionStage<LockHandle> acquireAsync(LockRequest request) {
    return asyncExecutor.acquireHandle(resolveRequest(request));
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(
      LockRequest request, HandleCall<T, E> body) throws E {
    return blockingExecutor.<T, E>executeWithLock(
        resolveRequest(request),
        handle -> scopeStack.<T, E>runInTransaction(() -> body.call(handle)),
        null);
  }

  @Override
  public Lock asLock(String key) {
    return new JavaLockAdapter(
        resolveRequest(LockRequest.of(key)).keyRequests().getFirst(), scopeStack, blockingExecutor);
  }

  private MultiKeyRequest resolveRequest(LockRequest request) {
    return engine.createRequest(request, "");
  }
}
