package dev.latchkey.internal.scope;

import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.internal.engine.AcquireResult;
import dev.latchkey.internal.engine.DefaultLockHandle;
import dev.latchkey.internal.engine.HeldLock;
import dev.latchkey.internal.engine.KeyRequest;
import dev.latchkey.internal.engine.MultiKeyAcquisition;
import dev.latchkey.internal.engine.MultiKeyRequest;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.util.EventLoopDetector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Acquires keys on the caller's thread, and re-enters those that the caller already holds. */
public final class BlockingLockExecutor {
  /**
   * How long an interrupted caller waits, so that on a healthy store its keys are free afterwards.
   */
  private static final long ROLLBACK_TIMEOUT_NANOS = MILLISECONDS.toNanos(250);

  private final ScopeStack scopeStack;
  private final EventLoopDetector eventLoopDetector;

  /**
   * Creates an executor.
   *
   * @param scopeStack the callers' open scopes, used for re-entry
   * @param eventLoopDetector identifies the threads on which a blocking wait is rejected
   */
  public BlockingLockExecutor(ScopeStack scopeStack, EventLoopDetector eventLoopDetector) {
    this.scopeStack = scopeStack;
    this.eventLoopDetector = eventLoopDetector;
  }

  /**
   * Acquires the keys of {@code request}, runs {@code body} in a new scope, and ends that scope.
   *
   * @param busyFallback supplies the result in place of a {@link LockBusyException}; null to throw
   *     it
   */
  public <T extends @Nullable Object, E extends Exception> T executeWithLock(
      MultiKeyRequest request,
      LockManager.HandleCall<T, E> body,
      @Nullable Supplier<T> busyFallback)
      throws E {
    AcquireResult<DefaultLockHandle> acquired = acquireHandle(request, true);
    if (busyFallback != null && acquired.isBusy()) {
      return busyFallback.get();
    }
    LockScope scope = new LockScope(acquired.getOrThrow(), null);
    T result;
    try {
      result = scopeStack.<T, E>runInScope(scope, () -> body.call(scope.getHandle()));
    } catch (Throwable thrown) {
      endScope(scope, thrown);
      throw thrown;
    }
    endScope(scope, null);
    return result;
  }

  AcquireResult<DefaultLockHandle> acquireHandle(MultiKeyRequest request, boolean interruptible) {
    List<KeyRequest> keyRequests = request.keyRequests();
    // One entry per key: the re-entered lock, or null if the key must be acquired.
    List<@Nullable HeldLock> reenteredLocks = new ArrayList<>(keyRequests.size());
    List<KeyRequest> missingKeys = new ArrayList<>(keyRequests.size());
    boolean handleCreated = false;
    try {
      for (KeyRequest keyRequest : keyRequests) {
        HeldLock lock = tryReenter(keyRequest);
        reenteredLocks.add(lock);
        if (lock == null) {
          missingKeys.add(keyRequest);
        }
      }
      AcquireResult<List<HeldLock>> acquired =
          missingKeys.isEmpty()
              ? new AcquireResult.Acquired<>(List.of())
              : acquireKeys(request.withKeys(missingKeys), interruptible);
      if (acquired instanceof AcquireResult.Failed<List<HeldLock>> failed) {
        return failed.castResult();
      }
      Iterator<HeldLock> newLocks = acquired.getOrThrow().iterator();
      List<HeldLock> locks = new ArrayList<>(keyRequests.size());
      reenteredLocks.forEach(lock -> locks.add(lock == null ? newLocks.next() : lock));
      DefaultLockHandle handle = new DefaultLockHandle(keyRequests, locks, eventLoopDetector);
      handleCreated = true;
      if (!missingKeys.isEmpty() && missingKeys.size() < keyRequests.size()) {
        // A re-entered key may have been lost during the wait for the other keys.
        closeAndThrowIfLost(handle);
      }
      return new AcquireResult.Acquired<>(handle);
    } finally {
      if (!handleCreated) {
        reenteredLocks.stream()
            .filter(Objects::nonNull)
            .forEach(lock -> lock.decrementHoldCount(0));
      }
    }
  }

  private static void closeAndThrowIfLost(DefaultLockHandle handle) {
    LockLostException loss = handle.findLoss();
    if (loss != null) {
      handle.awaitRelease(handle.releaseLocks(false));
      throw loss;
    }
  }

  private @Nullable HeldLock tryReenter(KeyRequest request) {
    HeldLock lock = scopeStack.findHeldLock(request);
    if (lock == null) {
      return null;
    }
    LockLostException loss = lock.findLoss();
    if (loss != null) {
      throw loss;
    }
    int heldMaxHolders = lock.getOptions().maxHolders();
    if (request.options().hasPermitMismatch(heldMaxHolders)) {
      throw AcquireResult.permitMismatch(request.key(), request.options(), heldMaxHolders)
          .exceptionFactory()
          .get();
    }
    if (heldMaxHolders == LockOptions.UNLIMITED && request.options().maxHolders() == 1) {
      throw new IllegalStateException(
          "Lock "
              + quote(request.key())
              + " is held shared by this caller, and cannot become exclusive: two readers that both"
              + " upgraded would deadlock. Acquire it exclusively from the start.");
    }
    return lock.incrementHoldCount() ? lock : null;
  }

  private AcquireResult<List<HeldLock>> acquireKeys(
      MultiKeyRequest request, boolean interruptible) {
 List<KeyRequest> keyRequests = request.keyRequests();
    String firstKey = keyRequests.getFirst().key();
    if (eventLoopDetector.isOnEventLoop()) {
      throw new IllegalStateException(
          "Waiting for lock "
              + quote(firstKey)
              + " would block an event loop. Move the call to a worker thread, as with @Blocking,"
              + " or acquire the lock asynchronously.");
    }
    if (interruptible && Thread.currentThread().isInterrupted()) {
      return AcquireResult.cancelled(firstKey);
    }
    MultiKeyAcquisition acquisition = MultiKeyAcquisition.start(request);
    AcquireResult<List<HeldLock>> result =
        interruptible
            ? awaitInterruptibly(acquisition, keyRequests)
            : acquisition.getResultFuture().join();
    acquisition.reportResult(result);
    return result;
  }

  private AcquireResult<List<HeldLock>> awaitInterruptibly(
      MultiKeyAcquisition acquisition, List<KeyRequest> keyRequests) {
    try {
      return acquisition.getResultFuture().get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("The result of an acquisition completed exceptionally.", e);
    } catch (InterruptedException e) {
      rollBackAcquisition(acquisition, keyRequests);
      Thread.currentThread().interrupt();
      return AcquireResult.cancelled(keyRequests.getFirst().key());
    }
  }

  private void rollBackAcquisition(MultiKeyAcquisition acquisition, List<KeyRequest> keyRequests) {
    acquisition.cancel();
    CompletableFuture<Boolean> rollback =
        acquisition
            .getResultFuture()
            .thenCompose(
                lateResult ->
                    lateResult
                            instanceof AcquireResult.Acquired<List<HeldLock>>(List<HeldLock> locks)
                        ? new DefaultLockHandle(keyRequests, locks, eventLoopDetector)
                            .releaseLocks(false)
                            .thenApply(released -> true)
                        : CompletableFuture.completedFuture(true));
    try {
      // Not completeOnTimeout, whose shared thread would retain a WAR's class loader.
      rollback.get(ROLLBACK_TIMEOUT_NANOS, NANOSECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      // The rollback continues in the background, or else the lease expires.
    }
  }

  private static void endScope(LockScope scope, @Nullable Throwable thrown) {
    scope.getHandle().awaitRelease(scope.endTask(thrown == null));
    LockLostException loss = scope.resolveLossException(thrown);
    if (loss != null) {
      throw loss;
    }
  }
}
