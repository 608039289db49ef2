package dev.latchkey.internal.engine;

import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockException;
import dev.latchkey.LockInterruptedException;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.StoreException;
import java.time.Duration;
import java.util.function.Supplier;

/** The result of a wait. A failure creates its exception only if the caller needs one. */
public sealed interface AcquireResult<T> {
  /** All keys were acquired. */
  record Acquired<T>(T value) implements AcquireResult<T> {}

  /** No key was acquired. */
  record Failed<T>(AcquireStatus status, Supplier<LockException> exceptionFactory)
      implements AcquireResult<T> {
    /** Returns the same failure as a result of another type. */
    public <U> Failed<U> castResult() {
      return new Failed<>(status, exceptionFactory);
    }
  }

  default boolean isBusy() {
    return this instanceof Failed<T> failed && failed.status == AcquireStatus.BUSY;
  }

  /** Returns the value, or throws the failure's exception. */
  default T getOrThrow() {
    return switch (this) {
      case Acquired<T>(T value) -> value;
      case Failed<T> failed -> throw failed.exceptionFactory.get();
    };
  }

  /** Creates the result of a timeout while another caller has the key. */
  static <T> Failed<T> busy(String key, long waitedNanos, AcquireReply.Busy reply) {
    return new Failed<>(
        AcquireStatus.BUSY,
        () -> {
          String reason =
              reply.holder() == null
                  ? "a waiter is ahead"
                  : "it is held by " + quote(reply.holder());
          String since = reply.heldSince() == null ? "" : " since " + reply.heldSince();
          return new LockBusyException(
              formatPrefix(key, "is busy", waitedNanos) + reason + since + ".",
              key,
              Duration.ofNanos(waitedNanos),
              reply.holder(),
              reply.heldSince());
        });
  }

  /**
   * Creates the result of a failed store operation, with {@code cause} as its exception's cause.
   */
  static <T> Failed<T> storeFailure(String key, long waitedNanos, StoreException cause) {
    if (cause.getKind() == StoreException.Kind.INTERNAL_ERROR) {
      return new Failed<>(
          AcquireStatus.INTERNAL_ERROR,
          () ->
              new LockException(
                  formatPrefix(key, "had an internal error", waitedNanos) + cause.getReason(),
                  cause));
    }
    return new Failed<>(
        AcquireStatus.UNAVAILABLE,
        () ->
            new LockUnavailableException(
                formatPrefix(key, "is unavailable", waitedNanos) + cause.getReason(), cause));
  }

  /** Creates the result of a request that this node cannot serve, whatever the store's state. */
  static <T> Failed<T> unavailable(String key, long waitedNanos, String reason) {
    return new Failed<>(
        AcquireStatus.UNAVAILABLE,
        () ->
            new LockUnavailableException(
                formatPrefix(key, "is unavailable", waitedNanos) + reason));
  }

  /** Creates the result of a request to a manager that is closing. */
  static <T> Failed<T> shuttingDown(String key, long waitedNanos) {
    return unavailable(key, waitedNanos, "the lock manager is shutting down.");
  }

  /** Creates the result of a request whose permits differ from those of the key's holders. */
  static <T> Failed<T> permitMismatch(String key, LockOptions requested, int heldMaxHolders) {
    return new Failed<>(
        AcquireStatus.PERMIT_MISMATCH,
        () ->
            new LockException(
                "Lock "
                    + quote(key)
                    + " was requested as "
                    + LockOptions.describeKind(requested.maxHolders())
                    + " while it is held as "
                    + LockOptions.describeKind(heldMaxHolders)
                    + ". All callers of a key must declare the same number of permits."));
  }

  /** Creates the result of an interrupt or a cancellation. */
  static <T> Failed<T> cancelled(String key) {
    return new Failed<>(
        AcquireStatus.CANCELLED,
        () ->
            new LockInterruptedException("Interrupted while waiting for lock " + quote(key) + "."));
  }

  private static String formatPrefix(String key, String outcome, long waitedNanos) {
    return "Lock " + quote(key) + " " + outcome + " after " + formatMillis(waitedNanos) + ": ";
  }
}
