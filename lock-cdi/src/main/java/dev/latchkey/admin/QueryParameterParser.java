package dev.latchkey.admin;

import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.Objects.requireNonNullElse;

import dev.latchkey.LockRequest;
import org.jspecify.annotations.Nullable;

/**
 * Parses query parameters. The resource declares them all as strings, so that an invalid value gets
 * the same response on every runtime.
 */
final class QueryParameterParser {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1_000;

  private QueryParameterParser() {}

  static String parseKey(@Nullable String value) throws ProblemException {
    return validateKey("key", requireNonNullElse(value, ""));
  }

  static String parsePrefix(@Nullable String value) throws ProblemException {
    return value == null || value.isEmpty() ? "" : validateKey("prefix", value);
  }

  static int parseLimit(@Nullable String value) throws ProblemException {
    String text = requireNonNullElse(stripToNull(value), Integer.toString(DEFAULT_LIMIT));
    int limit = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (limit < 1 || limit > MAX_LIMIT) {
      throw ProblemException.createBadParameter(
          "limit must be an integer from 1 to " + MAX_LIMIT + ", but is " + quote(text) + ".");
    }
    return limit;
  }

  static long parseFencingToken(@Nullable String value) throws ProblemException {
    try {
      return Long.parseLong(requireNonNullElse(stripToNull(value), ""));
    } catch (NumberFormatException e) {
      // The message omits the value, which may be the admin token.
      throw ProblemException.createBadParameter(
          "token must be the holder's fencing token, an integer from the lock listing.");
    }
  }

  static boolean parseNow(@Nullable String value) throws ProblemException {
    String text = requireNonNullElse(stripToNull(value), "false");
    if (!text.matches("(?i)true|false")) {
      throw ProblemException.createBadParameter(
          "now must be true or false, but is " + quote(text) + ".");
    }
    return Boolean.parseBoolean(text);
  }

  /** Returns {@code value} without surrounding whitespace, or null if it is null or blank. */
  static @Nullable String stripToNull(@Nullable String value) {
    return value == null || value.isBlank() ? null : value.strip();
  }

  private static String validateKey(String parameterName, String value) throws ProblemException {
    try {
      return LockRequest.of(value).getKeys().getFirst();
    } catch (IllegalArgumentException e) {
      throw ProblemException.createBadParameter(parameterName + " is invalid. " + e.getMessage());
    }
  }
}
