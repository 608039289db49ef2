package dev.latchkey.internal.scope;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.LockInterruptedException;
import dev.latchkey.internal.engine.AcquireResult;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.KeyRequest;
import dev.latchkey.internal.engine.LockId;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.util.Scheduler;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** One key as a {@link Lock}. Each {@code lock()} opens a scope on the calling thread. */
final class JavaLockAdapter implements Lock {
  private final List<KeyRequest> keyRequests;
  private final LockId lockId;
  private final ScopeStack scopeStack;
  private final BlockingLockExecutor executor;

  JavaLockAdapter(KeyRequest keyRequest, ScopeStack scopeStack, BlockingLockExecutor executor) {
    this.keyRequests = List.of(keyRequest);
    this.lockId = keyRequest.toLockId();
    this.scopeStack = scopeStack;
    this.executor = executor;
  }

  @Override
  public void lock() {
    openScope(Scheduler.FOREVER_NANOS, false);
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    openScopeInterruptibly(Scheduler.FOREVER_NANOS);
  }

  @Override
  public boolean tryLock() {
    return openScope(0, false);
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    return openScopeInterruptibly(Math.clamp(unit.toNanos(time), 0, Scheduler.FOREVER_NANOS));
  }

  @Override
  public void unlock() {
    LockScope scope = scopeStack.findAdapterScope(lockId);
    if (scope == null) {
      throw new IllegalMonitorStateException(
          "This thread has not locked " + quote(lockId.key()) + ".");
    }
    scopeStack.removeScope(scope);
    scope.getHandle().close();
    scope.getHandle().ensureNotLost();
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("A distributed lock has no conditions.");
  }

  private boolean openScopeInterruptibly(long waitNanos) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try {
      return openScope(waitNanos, true);
    } catch (LockInterruptedException e) {
      // The Lock interface reports an interrupt by the exception alone, with the flag cleared.
      Thread.interrupted();
      throw (InterruptedException) new InterruptedException(e.getMessage()).initCause(e);
    }
  }

  /** Returns false if the key is busy. */
  private boolean openScope(long waitNanos, boolean interruptible) {
    AcquireResult<DefaultLockHandle> result =
        executor.acquireHandle(new MultiKeyRequest(keyRequests, waitNanos, /* hasDefaultWait= */ false), interruptible);
    if (result.isBusy()) {
      return false;
    }
    scopeStack.pushScope(new LockScope(result.getOrThrow(), lockId));
    return true;
  }
}
