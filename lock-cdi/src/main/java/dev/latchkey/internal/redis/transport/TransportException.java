package dev.latchkey.internal.redis.transport;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import org.jspecify.annotations.Nullable;

/**
 * A connection error or an error reply, sanitized so that users can see it as a cause. It has the
 * class name and trimmed message of the original exception, but no reference to it: Redisson's
 * messages list whole commands, with other callers' keys.
 */
public final class TransportException extends Exception {
  private final ErrorCode code;
  private final String detail;
  private final boolean unsent;

  /** Creates an error that Latchkey itself has detected. */
  public TransportException(ErrorCode code) {
    super(code.name(), null, false, false);
    this.code = code;
    this.detail = code.name();
    this.unsent = false;
  }

  TransportException(ErrorCode code, String source, String detail, boolean unsent) {
    super(source + ": " + quote(detail), null, false, false);
    this.code = code;
    this.detail = detail;
    this.unsent = unsent;
  }

  /** Returns whether {@code reply} is an error reply with {@code code}. */
  public static boolean hasCode(@Nullable Object reply, ErrorCode code) {
    return reply instanceof TransportException error && error.code == code;
  }

  public ErrorCode getCode() {
    return code;
  }

  /** Returns the original's trimmed message, for display only. */
  public String getDetail() {
    return detail;
  }

  /** Returns whether it is certain that no command of the pipeline left this JVM. */
  public boolean isUnsent() {
    return unsent;
  }
}
