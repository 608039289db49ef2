package dev.latchkey.internal.redis.transport;

import dev.latchkey.internal.store.StoreException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.redisson.client.RedisAskException;
import org.redisson.client.RedisException;
import org.redisson.client.RedisMovedException;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.RedisTimeoutException;
import org.redisson.client.RedisTryAgainException;

/**
 * Converts Redisson's exceptions and Redis's error replies to a {@link TransportException}. No
 * other class depends on their types or message text.
 */
public final class RedissonErrorClassifier {
  private static final int MAX_CAUSE_DEPTH = 16;

  /** Matches from where Redisson or Redis appends a command's arguments or generic advice. */
  private static final Pattern APPENDED_DETAILS =
      Pattern.compile(
          "(?s)[.!,]? ([Cc]hannel:|[Cc]ommand:|params:|with args|Node source|Increase |Check |Try"
              + " to |script:|to channel).*");

  /** Matches the key that some servers name in a {@code NOPERM} reply. */
  private static final Pattern DENIED_KEY = Pattern.compile("(?s)(?<=to access )the '.*");

  private RedissonErrorClassifier() {}

  /** Classifies an error that the script caught and returned as one operation's reply. */
  public static TransportException classifyScriptError(String message) {
    String detail = trimMessage(message);
    return new TransportException(classifyMessage(detail), "script error", detail, false);
  }

  /**
   * Classifies an exception from Redisson or Netty.
   *
   * @return a {@link TransportException}, or a {@link StoreException} if {@code thrown} indicates a
   *     bug
   */
  static Exception classifyException(Throwable thrown) {
    return classifyException(thrown, false);
  }

  /** Classifies an exception that occurred before any command was written. */
  static Exception classifyUnsent(Throwable thrown) {
    return classifyException(thrown, true);
  }

  /** Returns the failure of a pipeline that was not sent because its primary has been replaced. */
  static TransportException createPrimaryChanged(String address) {
    return new TransportException(ErrorCode.PRIMARY_CHANGED, "replaced primary", address, true);
  }

  private static Exception classifyException(Throwable thrown, boolean unsent) {
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSE_DEPTH)
            .toList();
    Throwable rootCause = chain.getLast();
    if (chain.stream().anyMatch(LinkageError.class::isInstance) || isLatchkeyBug(rootCause)) {
      return StoreException.of(thrown);
    }
    String detail =
        trimMessage(
            Objects.requireNonNullElse(
                rootCause.getMessage(), rootCause.getClass().getSimpleName()));
    ErrorCode code =
        switch (rootCause) {
          case TimeoutException e -> ErrorCode.TIMEOUT;
          case RedisTimeoutException e -> ErrorCode.TIMEOUT;
          case RedisAskException e -> ErrorCode.SLOT_MIGRATING;
          case RedisTryAgainException e -> ErrorCode.SLOT_MIGRATING;
          case RedisMovedException e -> ErrorCode.MOVED;
          case RedisNoScriptException e -> ErrorCode.NO_SCRIPT;
          case SSLException e when detail.contains("fatal alert") -> ErrorCode.TLS_HANDSHAKE_FAILED;
          default ->
              chain.stream().anyMatch(GeneralSecurityException.class::isInstance)
                  ? ErrorCode.TLS_HANDSHAKE_FAILED
                  : classifyMessage(detail);
        };
    return new TransportException(code, rootCause.getClass().getName(), detail, unsent);
  }

  /**
   * Redisson and Netty also report outages with the JDK's unchecked exceptions, so the type alone
   * does not identify a bug. The innermost stack frame outside the JDK does.
   */
  private static boolean isLatchkeyBug(Throwable rootCause) {
    return rootCause instanceof RuntimeException
        && !(rootCause instanceof RedisException)
        && Arrays.stream(rootCause.getStackTrace())
            .map(StackTraceElement::getClassName)
            .dropWhile(className -> className.startsWith("java."))
            .limit(1)
            .anyMatch(className -> className.startsWith("dev.latchkey."));
  }

  private static ErrorCode classifyMessage(String detail) {
    if (detail.startsWith("WRONGPASS")
        || detail.startsWith("NOAUTH")
        || detail.startsWith("ERR AUTH")) {
      return ErrorCode.AUTHENTICATION_FAILED;
    } else if (containsAny(detail, "NOPERM", "The user executing the script")) {
      return ErrorCode.PERMISSION_DENIED;
    } else if (containsAny(detail, "DB index", "SELECT is not allowed")) {
      return ErrorCode.UNKNOWN_DATABASE;
    } else if (detail.contains("Master node is undefined")) {
      return ErrorCode.UNKNOWN_SENTINEL_MASTER;
    } else if (containsAny(detail, "unknown command", "cluster support disabled")) {
      return ErrorCode.UNKNOWN_COMMAND;
    } else if (detail.startsWith("LAYOUT")) {
      return ErrorCode.UNSUPPORTED_LAYOUT;
    } else if (detail.contains("READONLY")) {
      return ErrorCode.READ_ONLY;
    } else if (detail.contains("CROSSSLOT")) {
      return ErrorCode.CROSS_SLOT;
    } else if (containsAny(detail, "UNBLOCKED", "replica instances")) {
      return ErrorCode.DEMOTED_DURING_WAIT;
    }
    return detail.startsWith("WRONGTYPE") ? ErrorCode.WRONG_TYPE : ErrorCode.OTHER;
  }

  private static boolean containsAny(String text, String first, String second) {
    return text.contains(first) || text.contains(second);
  }

  private static String trimMessage(String message) {
    return DENIED_KEY
        .matcher(APPENDED_DETAILS.matcher(message).replaceFirst(""))
        .replaceFirst("a key");
  }
}
