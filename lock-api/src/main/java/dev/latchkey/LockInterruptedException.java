package dev.latchkey;

/**
 * Thrown if a thread is interrupted while it waits for a lock. The locked code did not run, and the
 * thread's interrupt status remains set.
 */
public class LockInterruptedException extends LockException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with {@code message}. */
  public LockInterruptedException(String message) {
    super(message);
  }
}
