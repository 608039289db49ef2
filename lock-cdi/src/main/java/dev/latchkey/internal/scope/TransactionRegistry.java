package dev.latchkey.internal.scope;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.internal.engine.HeldLock;
import dev.latchkey.internal.engine.KeyRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the unfinished transactions that depend on locks, including suspended ones. Thread-safe.
 */
final class TransactionRegistry {
  private final TransactionAdapter adapter;
  private final Map<Thread, List<TransactionLocks>> transactionsByThread =
      new ConcurrentHashMap<>();

  TransactionRegistry(TransactionAdapter adapter) {
    this.adapter = adapter;
  }

  boolean isTransactionActive() {
    return adapter.isTransactionActive();
  }

  /** Returns whether this thread has enlisted locks in a transaction that has not ended. */
  boolean hasTransactionWithLocks() {
    return !transactionsByThread.isEmpty()
        && transactionsByThread.containsKey(Thread.currentThread());
  }

  /**
   * Returns the lock that this thread's transaction holds on a key, or null.
   *
   * @throws IllegalStateException if a transaction that this thread has suspended holds the key
   */
  @Nullable HeldLock findHeldLock(KeyRequest request) {
    if (transactionsByThread.isEmpty()) {
      return null;
    }
    TransactionLocks current = adapter.getEnlistedLocks();
    HeldLock lock = current == null ? null : current.findHeldLock(request);
    if (lock != null) {
      return lock;
    }
    for (TransactionLocks other :
        transactionsByThread.getOrDefault(Thread.currentThread(), List.of())) {
      if (other.findHeldLock(request) != null) {
        throw new IllegalStateException(
            "Lock "
                + quote(request.key())
                + " is held by a transaction that this thread has suspended, and which cannot end"
                + " while this call waits. Make the call in that transaction, or after it.");
      }
    }
    return null;
  }

  /**
   * Makes the commit of this thread's transaction depend on {@code innermost} and its parents.
   * Returns false if there is no transaction that can still commit.
   *
   * @param join whether the keys of {@code innermost} are also held until the transaction ends
   */
  boolean enlistScopes(LockScope innermost, boolean join) {
    TransactionLocks locks = adapter.isTransactionActive() ? getOrEnlistLocks() : null;
    if (locks == null) {
      return false;
    }
    locks.addScope(innermost, join);
    for (LockScope outer = innermost.getParent(); outer != null; outer = outer.getParent()) {
      locks.addScope(outer, false);
    }
    return true;
  }

  private @Nullable TransactionLocks getOrEnlistLocks() {
    TransactionLocks existing = adapter.getEnlistedLocks();
    if (existing != null) {
      return existing;
    }
    Thread thread = Thread.currentThread();
    TransactionLocks locks = new TransactionLocks(ended -> removeTransaction(thread, ended));
    transactionsByThread.merge(
        thread,
        List.of(locks),
        (all, added) -> Stream.concat(all.stream(), added.stream()).toList());
    boolean enlisted = false;
    try {
      enlisted = adapter.enlistLocks(locks);
    } finally {
      if (!enlisted) {
        removeTransaction(thread, locks);
      }
    }
    return enlisted ? locks : null;
  }

  private void removeTransaction(Thread thread, TransactionLocks ended) {
    transactionsByThread.computeIfPresent(
        thread,
        (unused, all) ->
            all.size() == 1 ? null : all.stream().filter(locks -> !locks.equals(ended)).toList());
  }
}
