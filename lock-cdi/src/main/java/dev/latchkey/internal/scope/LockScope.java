package dev.latchkey.internal.scope;

import dev.latchkey.LockLostException;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.LockId;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One locked call. Its keys are released when all its tasks have ended: the body, each transaction
 * that it joined, and any work that extends it. Those may end on any thread; the link to the parent
 * is accessed only by the thread whose stack it is on.
 */
final class LockScope {
  private static final Logger LOG = System.getLogger(LockScope.class.getName());
  private static final int MAX_CAUSE_DEPTH = 16;

  private final DefaultLockHandle handle;
  private final @Nullable LockId adapterLockId;
  private final AtomicInteger pendingTaskCount = new AtomicInteger(1);
  private @Nullable LockScope parent;
  private volatile boolean anyTaskFailed;
  private volatile boolean joinedTransaction;
  private volatile boolean joinedTransactionCommitted;

  /**
   * Whether a transaction under this scope has committed, and none has rolled back after a loss.
   */
  private volatile boolean innerTransactionCommitted;

  /** The exception with which this scope has prevented a commit. */
  private volatile @Nullable LockLostException commitVeto;

  /**
   * Creates a scope with one pending task.
   *
   * @param adapterLockId the lock of the {@link JavaLockAdapter} that opens it; null for a call
   */
  LockScope(DefaultLockHandle handle, @Nullable LockId adapterLockId) {
    this.handle = handle;
    this.adapterLockId = adapterLockId;
  }

  DefaultLockHandle getHandle() {
    return handle;
  }

  @Nullable LockId getAdapterLockId() {
    return adapterLockId;
  }

  /** Returns the enclosing scope on the same thread. */
  @Nullable LockScope getParent() {
    return parent;
  }

  void setParent(@Nullable LockScope parent) {
    this.parent = parent;
  }

  /** Delays the release until one more call of {@link #endTask}. */
  void addTask() {
    pendingTaskCount.incrementAndGet();
  }

  /** Ends one task, and releases the keys after the last. Returns the release. */
  CompletableFuture<?> endTask(boolean succeeded) {
    if (!succeeded) {
      anyTaskFailed = true;
    }
    return pendingTaskCount.decrementAndGet() == 0
        ? handle.releaseLocks(!anyTaskFailed)
        : CompletableFuture.completedFuture(true);
  }

  /**
   * Returns the exception that replaces the body's outcome, or null to keep that outcome. Call it
   * after the release has completed.
   *
   * @param thrown what the body threw, or null; a loss is added to it as suppressed
   */
  @Nullable LockLostException resolveLossException(@Nullable Throwable thrown) {
    LockLostException loss = handle.findLoss();
    if (loss == null) {
      return null;
    }
    if (thrown == null) {
      if (!(joinedTransaction ? joinedTransactionCommitted : innerTransactionCommitted)) {
        return loss;
      }
      // An exception would make the caller repeat work that is committed.
      LOG.log(
          Level.WARNING,
          loss.getMessage()
              + " Its transaction had passed the last check and committed, so the result is"
              + " returned.");
    } else if (isCausedByCommitVeto(thrown)) {
      return commitVeto;
    } else if (!(thrown instanceof LockLostException)) {
      thrown.addSuppressed(loss);
    }
    return null;
  }

  void onTransactionJoined() {
    joinedTransaction = true;
    addTask();
  }

  CompletableFuture<?> onJoinedTransactionEnded(boolean committed) {
    joinedTransactionCommitted = committed;
    return endTask(committed);
  }

  /** Records the end of a transaction that began under this scope, and that it did not join. */
  void onInnerTransactionEnded(boolean committed) {
    if (committed || handle.findLoss() != null) {
      innerTransactionCommitted = committed;
    }
  }

  void vetoCommitIfLost() {
    LockLostException loss = handle.findLoss();
    if (loss != null) {
      commitVeto = loss;
      throw loss;
    }
  }

  /** Each container wraps the exception that prevented a commit in a type of its own. */
  private boolean isCausedByCommitVeto(Throwable thrown) {
    return commitVeto != null
        && Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSE_DEPTH)
            .anyMatch(cause -> cause.equals(commitVeto));
  }
}
