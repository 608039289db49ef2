package dev.latchkey;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * Acquires locks programmatically. Obtain it with {@code @Inject}; the container manages its
 * lifecycle. Thread-safe.
 *
 * <pre>{@code
 * locks.run(LockRequest.of("order:" + orderId), () -> ship(orderId));
 * }</pre>
 *
 * <p>Locks are re-entrant within a <em>scope</em>: a {@link Locked} method, {@link #call}, {@link
 * #run} or {@link #asLock} on the current thread, or the current JTA transaction. Re-entry does not
 * contact the store, and keeps the fencing token.
 *
 * <p>Besides the exceptions that they list, the blocking methods throw {@link
 * IllegalStateException} for a request that would block an event loop or deadlock with its own
 * caller, and {@link IllegalArgumentException} for an unsupported combination of options. A failed
 * acquisition releases any keys that it had acquired.
 */
public interface LockManager {
  /**
   * Acquires the keys, blocking up to the wait timeout. The call re-enters a key that an enclosing
   * scope holds, but does not open a scope: a second {@code acquire} of the same key waits for the
   * first handle to be closed.
   *
   * @param request the keys and options
   * @return the handle, which the caller must close
   * @throws LockBusyException if a key is still held when the wait timeout elapses
   * @throws LockUnavailableException if the store cannot grant the lock
   * @throws LockInterruptedException if the thread is interrupted while waiting
   * @throws LockLostException if a key that the call re-enters has been lost
   */
  LockHandle acquire(LockRequest request);

  /**
   * Like {@link #acquire}, but returns empty instead of throwing {@link LockBusyException}. It
   * waits just as long; pass {@code Duration.ZERO} to {@link LockRequest#waitFor} for a single
   * attempt.
   *
   * @param request the keys and options
   * @return the handle, which the caller must close; empty if a key is still held when the wait
   *     timeout elapses
   * @throws LockUnavailableException if the store cannot grant the lock
   * @throws LockInterruptedException if the thread is interrupted while waiting
   */
  Optional<LockHandle> tryAcquire(LockRequest request);

  /**
   * Acquires the keys without blocking a thread. Cancelling the stage cancels the wait. The call is
   * not re-entrant: it fails immediately if an enclosing scope holds one of the keys, or inside a
   * JTA transaction.
   *
   * @param request the keys and options
   * @return a stage that completes with the handle, which the caller must close, or exceptionally
   *     with {@link LockBusyException} or {@link LockUnavailableException}
   */
  CompletionStage<LockHandle> acquireAsync(LockRequest request);

  /**
   * Runs {@code action} on the current thread while holding the lock. The lock is released once
   * both the action and any transaction that it joined have ended.
   *
   * @param request the keys and options
   * @param action the code to run
   * @return the result of {@code action}
   * @throws E if {@code action} throws it
   * @throws LockBusyException if a key is still held when the wait timeout elapses
   * @throws LockUnavailableException if the store cannot grant the lock
   * @throws LockInterruptedException if the thread is interrupted while waiting
   * @throws LockLostException if the lock was lost while {@code action} ran. If the action also
   *     threw, its exception is thrown, with this one added as suppressed.
   */
  <T extends @Nullable Object, E extends Exception> T call(
      LockRequest request, HandleCall<T, E> action) throws E;

  /** Like {@link #call(LockRequest, HandleCall)}, for an action that does not need the handle. */
  default <T extends @Nullable Object, E extends Exception> T call(
      LockRequest request, Call<T, E> action) throws E {
    return this.<T, E>call(request, handle -> action.call());
  }

  /** Like {@link #call(LockRequest, HandleCall)}, for an action without a result. */
  default <E extends Exception> void run(LockRequest request, HandleTask<E> action) throws E {
    this.<@Nullable Void, E>call(
        request,
        handle -> {
          action.run(handle);
          return null;
        });
  }

  /** Like {@link #run(LockRequest, HandleTask)}, for an action that does not need the handle. */
  default <E extends Exception> void run(LockRequest request, Task<E> action) throws E {
    this.<E>run(request, handle -> action.run());
  }

  /**
   * Returns a re-entrant, exclusive {@link Lock} for {@code key}, with the configured lease and
   * maximum hold time. {@code lock()} waits without a timeout. {@code unlock()} releases
   * immediately, and throws {@link LockLostException} if the lock was lost. Conditions are not
   * supported.
   *
   * @throws IllegalArgumentException if {@code key} is invalid, as for {@link
   *     LockRequest#of(String...)}
   */
  Lock asLock(String key);

  /** An action that returns a result. */
  @FunctionalInterface
  interface Call<T extends @Nullable Object, E extends Exception> {
    /** Runs while the lock is held. */
    T call() throws E;
  }

  /** An action that receives the lock's handle and returns a result. */
  @FunctionalInterface
  interface HandleCall<T extends @Nullable Object, E extends Exception> {
    /** Runs while the lock is held. */
    T call(LockHandle handle) throws E;
  }

  /** An action without a result. */
  @FunctionalInterface
  interface Task<E extends Exception> {
    /** Runs while the lock is held. */
    void run() throws E;
  }

  /** An action that receives the lock's handle and has no result. */
  @FunctionalInterface
  interface HandleTask<E extends Exception> {
    /** Runs while the lock is held. */
    void run(LockHandle handle) throws E;
  }
}
