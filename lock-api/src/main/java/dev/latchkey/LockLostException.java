package dev.latchkey;

/**
 * Thrown if a lock expired or was revoked before its holder released it, so another caller may have
 * held it while the locked code ran. A transaction that has not committed yet is rolled back.
 */
public class LockLostException extends LockException {
  private static final long serialVersionUID = 1L;

  private final String key;

  /** Creates an exception with {@code message}, for the lost {@code key}. */
  public LockLostException(String message, String key) {
    super(message);
    this.key = key;
  }

  /** Returns the key that was lost. */
  public String key() {
    return key;
  }
}
