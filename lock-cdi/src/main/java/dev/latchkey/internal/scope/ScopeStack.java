package dev.latchkey.internal.scope;

import static java.util.Objects.requireNonNull;

import dev.latchkey.LockContext;
import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.internal.engine.HeldLock;
import dev.latchkey.internal.engine.KeyRequest;
import dev.latchkey.internal.engine.LockId;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Each thread's stack of open scopes, which determines the keys that a caller re-enters. One
 * instance serves all managers of an application, because one call can span several. Thread-safe.
 */
public final class ScopeStack implements LockContext {
  @SuppressWarnings("ThreadLocalUsage") // Applications that share this class must not share locks.
  private final ThreadLocal<@Nullable LockScope> innermostScope = new ThreadLocal<>();

  private final TransactionRegistry transactions;

  /** Creates a stack with no open scope. */
  public ScopeStack(TransactionAdapter transactionAdapter) {
    this.transactions = new TransactionRegistry(transactionAdapter);
  }

  @Override
  public LockHandle current() {
    return getCurrentCallScope().getHandle();
  }

  /** Returns whether this thread is inside a locked call or holds an {@code asLock} lock. */
  public boolean hasOpenScope() {
    return innermostScope.get() != null;
  }

  /** Returns an extension of the innermost locked call on this thread. */
  public ScopeExtension extendCurrentScope() {
    return new ScopeExtension(getCurrentCallScope());
  }

  /** Returns an executor whose tasks run under the innermost locked call on this thread. */
  public Executor propagateScope(Executor executor) {
    LockScope scope = getCurrentCallScope();
    return task ->
        executor.execute(
            () -> {
              if (scope.equals(innermostScope.get())) {
                task.run();
                return;
              }
              // A scope is a node of one thread's stack, so another thread needs its own.
              LockScope copy = new LockScope(scope.getHandle(), null);
              pushScope(copy);
              try {
                task.run();
              } finally {
                removeScope(copy);
              }
            });
  }

  /**
   * Runs the body of a locked call. If it runs in a transaction, the innermost scope's keys are
   * held until that transaction ends.
   */
  public <T extends @Nullable Object, E extends Exception> T runInTransaction(
      LockManager.Call<T, E> body) throws E {
    LockScope scope = innermostScope.get();
    if (scope == null) {
      return body.call();
    }
    rejectKeysOfSuspendedTransactions(scope);
    boolean joined = transactions.enlistScopes(scope, true);
    try {
      return body.call();
    } finally {
      if (!joined) {
        // The body may have begun a transaction itself and left it open.
        transactions.enlistScopes(scope, true);
      }
    }
  }

  /** Makes the commit of this thread's transaction fail if an enclosing scope has lost a key. */
  public void guardTransaction() {
    LockScope scope = innermostScope.get();
    if (scope != null) {
      transactions.enlistScopes(scope, false);
    }
  }

  /**
   * Runs {@code body} with {@code scope} on this thread's stack, where nested calls re-enter it.
   *
   * @throws LockLostException without running the body, if a key is already lost
   */
  <T extends @Nullable Object, E extends Exception> T runInScope(
      LockScope scope, LockManager.Call<T, E> body) throws E {
    scope.getHandle().ensureNotLost();
    pushScope(scope);
    try {
      return body.call();
    } finally {
      removeScope(scope);
    }
  }

  boolean isTransactionActive() {
    return transactions.isTransactionActive();
  }

  /**
   * Returns the lock that this thread's scopes or its transaction hold on a key, or null.
   *
   * @throws IllegalStateException if a transaction that this thread has suspended holds the key
   */
  @Nullable HeldLock findHeldLock(KeyRequest request) {
    HeldLock lock = findInScopes(innermostScope.get(), request);
    return lock != null ? lock : transactions.findHeldLock(request);
  }

  void pushScope(LockScope scope) {
    scope.setParent(innermostScope.get());
    innermostScope.set(scope);
  }

  /** Removes {@code scope} from any position, because {@code asLock} scopes end in any order. */
  void removeScope(LockScope scope) {
    LockScope child = innermostScope.get();
    if (scope.equals(child)) {
      // An entry with a null value retains no class loader, so it need not be removed.
      innermostScope.set(scope.getParent());
    } else {
      while (!scope.equals(requireNonNull(child).getParent())) {
        child = child.getParent();
      }
      child.setParent(scope.getParent());
    }
    scope.setParent(null);
  }

  /**
   * Returns the innermost scope that a {@link JavaLockAdapter} opened for {@code lockId}, or null.
   */
  @Nullable LockScope findAdapterScope(LockId lockId) {
    LockScope scope = innermostScope.get();
    while (scope != null && !lockId.equals(scope.getAdapterLockId())) {
      scope = scope.getParent();
    }
    return scope;
  }

  private LockScope getCurrentCallScope() {
    for (LockScope scope = innermostScope.get(); scope != null; scope = scope.getParent()) {
      if (scope.getAdapterLockId() == null) {
        return scope;
      }
    }
    throw new IllegalStateException(
        "No @Locked call is running on this thread. If this method is @Locked, its interceptor was"
            + " bypassed: call it through an injected bean, not on `this` or on an instance created"
            + " with `new`.");
  }

  private static @Nullable HeldLock findInScopes(
      @Nullable LockScope innermost, KeyRequest request) {
    for (LockScope scope = innermost; scope != null; scope = scope.getParent()) {
      HeldLock lock = scope.getHandle().findLock(request);
      if (lock != null && lock.isInUse()) {
        return lock;
      }
    }
    return null;
  }

  /** A {@code REQUIRES_NEW} method suspends its caller's transaction only after it has its keys. */
  private void rejectKeysOfSuspendedTransactions(LockScope scope) {
    if (transactions.hasTransactionWithLocks()) {
      for (KeyRequest request : scope.getHandle().getKeyRequests()) {
        if (findInScopes(scope.getParent(), request) == null) {
          transactions.findHeldLock(request);
        }
      }
    }
  }
}
