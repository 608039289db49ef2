package dev.latchkey.internal.store;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A store operation had no valid reply. Users see the message and the cause, so neither may contain
 * a secret or another caller's key. It has no stack trace, which would show only an I/O thread.
 */
public final class StoreException extends Exception {
  private static final Logger LOG = System.getLogger(StoreException.class.getName());

  /** Whether the operation took effect, and whether a retry can succeed. */
  public enum Kind {
    /** It had no effect. A retry may succeed. */
    NOT_EXECUTED,
    /** It may have taken effect, but its reply is not valid. A retry may succeed. */
    UNCONFIRMED,
    /** Like UNCONFIRMED, because a recovery is in progress. That usually ends within seconds. */
    RECOVERING,
    /** It may have taken effect, or still may until the store's timeout has passed. */
    UNKNOWN,
    /** It will fail until a setting is changed. */
    MISCONFIGURED,
    /** An unexpected exception, which is a bug and not an outage. Its effect is as for UNKNOWN. */
    INTERNAL_ERROR
  }

  private final Kind kind;

  /** Creates an exception without a cause. */
  public StoreException(Kind kind, String message) {
    this(kind, message, null);
  }

  /** Creates an exception. {@code sanitizedCause} must contain no secret and no key. */
  public StoreException(Kind kind, String message, @Nullable Throwable sanitizedCause) {
    super(message, sanitizedCause, false, false);
    this.kind = kind;
  }

  /**
   * Unwraps the exception that completed a store's future. Any other exception is logged with its
   * stack trace, and converted to {@link Kind#INTERNAL_ERROR}.
   */
  public static StoreException of(Throwable thrown) {
    Throwable cause =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (cause instanceof StoreException storeException) {
      return storeException;
    }
    LOG.log(Level.ERROR, "Unexpected exception in a lock store operation.", cause);
    return new StoreException(
        Kind.INTERNAL_ERROR,
        "unexpected " + cause.getClass().getName() + ". Its stack trace is in the log.");
  }

  public Kind getKind() {
    return kind;
  }

  /** Returns an exception with the same message and cause, and {@code newKind}. */
  public StoreException withKind(Kind newKind) {
    return newKind == kind ? this : new StoreException(newKind, getReason(), getCause());
  }

  /** Returns this as the failure of an operation that was not sent because of it. */
  public StoreException asUnsent() {
    return isRetryable() ? withKind(Kind.NOT_EXECUTED) : this;
  }

  /** Returns whether repeating the operation may succeed. */
  public boolean isRetryable() {
    return kind != Kind.MISCONFIGURED && kind != Kind.INTERNAL_ERROR;
  }

  /** Returns the message, which is never null. */
  public String getReason() {
    return requireNonNull(getMessage());
  }
}
