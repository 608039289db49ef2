package dev.latchkey;

/**
 * The superclass of the exceptions for a lock that could not be acquired or was lost. It is thrown
 * directly if callers specify different numbers of permits for one key, and for an internal error,
 * which is also logged with its stack trace.
 */
public class LockException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with {@code message}. */
  public LockException(String message) {
    super(message);
  }

  /** Creates an exception with {@code message} and {@code cause}. */
  public LockException(String message, Throwable cause) {
    super(message, cause);
  }
}
