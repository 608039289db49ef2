package dev.latchkey;

/**
 * Thrown if a lock cannot be granted whether or not it is free: for example, the store is
 * unreachable or is recovering from data loss, or the application is shutting down. The locked code
 * did not run.
 */
public class LockUnavailableException extends LockException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with {@code message}. */
  public LockUnavailableException(String message) {
    super(message);
  }

  /**
   * Creates an exception with {@code message} and {@code cause}. A cause that Latchkey supplies
   * contains no secret and no other caller's key.
   */
  public LockUnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}
