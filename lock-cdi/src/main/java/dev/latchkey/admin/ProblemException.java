package dev.latchkey.admin;

import dev.latchkey.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * A failed request, which {@link ResponseFactory} converts to a problem document. It never reaches
 * the application's exception mappers.
 */
final class ProblemException extends Exception {
  /** An RFC 9457 problem document. */
  record Problem(String type, String title, int status, @Nullable String detail) {}

  private final int status;
  private final String type;
  private final String title;

  /** Creates an exception. {@code type} is the problem's URN without {@code urn:latchkey:}. */
  ProblemException(int status, String type, String title, String detail) {
    super(detail, null, false, false);
    this.status = status;
    this.type = type;
    this.title = title;
  }

  /** Returns a 500 for an internal error, and a 503 for any other failure of the store. */
  static ProblemException of(StoreException exception) {
    return exception.getKind() == StoreException.Kind.INTERNAL_ERROR
        ? new ProblemException(
            500,
            "internal-error",
            "An internal error occurred.",
            "The request failed: " + exception.getReason())
        : new ProblemException(
            503, "unavailable", "The lock store is unavailable.", exception.getReason());
  }

  /** Returns a 400. {@code detail} must start with the parameter's name. */
  static ProblemException createBadParameter(String detail) {
    return new ProblemException(400, "bad-parameter", "A query parameter is invalid.", detail);
  }

  static ProblemException createNotFound(String detail) {
    return new ProblemException(404, "not-found", "Not found.", detail);
  }

  Problem toProblem() {
    return new Problem("urn:latchkey:" + type, title, status, getMessage());
  }
}
