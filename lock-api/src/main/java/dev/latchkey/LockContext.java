package dev.latchkey;

/**
 * Gives a {@link Locked} method access to its {@link LockHandle}, to read the fencing token or to
 * detect a lost lock. Obtain it with {@code @Inject}.
 */
public interface LockContext {
  /**
   * Returns the handle of the innermost {@link Locked} method, {@link LockManager#call} or {@link
   * LockManager#run} on the current thread.
   *
   * @throws IllegalStateException if there is none, for example because the call was not
   *     intercepted
   */
  LockHandle current();
}
