package dev.latchkey.internal.store;

/** A listing's cursor is malformed or belongs to another listing. Clients see the message. */
public final class InvalidCursorException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose {@code message} names the cause and the remedy. */
  public InvalidCursorException(String message) {
    super(message);
  }

  /** Creates an exception for a cursor whose decoding failed with {@code cause}. */
  public InvalidCursorException(Throwable cause) {
    super(LockAdmin.MALFORMED_CURSOR_MESSAGE, cause);
  }
}
