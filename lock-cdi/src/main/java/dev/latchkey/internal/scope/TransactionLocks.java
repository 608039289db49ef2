package dev.latchkey.internal.scope;

import dev.latchkey.LockLostException;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.HeldLock;
import dev.latchkey.internal.engine.KeyRequest;
import dev.latchkey.internal.engine.LockId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The locks that one transaction depends on. Thread-safe, since a timeout ends it on any thread.
 */
public final class TransactionLocks {
  private final Consumer<TransactionLocks> onEnd;
  private final ReentrantLock mutex = new ReentrantLock();

  /** The scopes whose loss prevents the commit. */
  private final Set<LockScope> checkedScopes = new LinkedHashSet<>();

  /** Those of them whose keys are held until the transaction ends. */
  private final Set<LockScope> joinedScopes = new HashSet<>();

  private final Map<LockId, HeldLock> joinedLocks = new ConcurrentHashMap<>();
  private boolean ended;

  TransactionLocks(Consumer<TransactionLocks> onEnd) {
    this.onEnd = onEnd;
  }

  /**
   * Prevents the commit if a lock has been lost.
   *
   * @throws LockLostException which rolls the transaction back
   */
  public void beforeCommit() {
    mutex.lock();
    try {
      checkedScopes.forEach(LockScope::vetoCommitIfLost);
    } finally {
      mutex.unlock();
    }
  }

  /** Records the outcome, and releases the keys of the joined scopes whose bodies have ended. */
  public void afterCompletion(boolean committed) {
    mutex.lock();
    try {
      ended = true;
    } finally {
      mutex.unlock();
    }
    onEnd.accept(this);
    joinedLocks.clear();
    checkedScopes.stream()
        .filter(scope -> !joinedScopes.contains(scope))
        .forEach(scope -> scope.onInnerTransactionEnded(committed));
    // All releases start before the first is awaited, so that they can share a round trip.
    Map<LockScope, CompletableFuture<?>> releases = new HashMap<>();
    joinedScopes.forEach(scope -> releases.put(scope, scope.onJoinedTransactionEnded(committed)));
    releases.forEach((scope, release) -> scope.getHandle().awaitRelease(release));
  }

  /**
   * Makes the commit depend on the locks of {@code scope}.
   *
   * @param join whether they are also held until the transaction ends
   */
  void addScope(LockScope scope, boolean join) {
    mutex.lock();
    try {
      if (ended) {
        return;
      }
      checkedScopes.add(scope);
      if (join && joinedScopes.add(scope)) {
        scope.onTransactionJoined();
        DefaultLockHandle handle = scope.getHandle();
        for (int i = 0; i < handle.getLocks().size(); i++) {
          joinedLocks.put(handle.getKeyRequests().get(i).toLockId(), handle.getLocks().get(i));
        }
      }
    } finally {
      mutex.unlock();
    }
  }

  @Nullable HeldLock findHeldLock(KeyRequest request) {
    return joinedLocks.get(request.toLockId());
  }
}
