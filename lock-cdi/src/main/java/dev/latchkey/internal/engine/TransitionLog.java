package dev.latchkey.internal.engine;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.internal.store.AcquireAttempt;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Logs the state transitions of waiters and leases at {@code DEBUG}. */
final class TransitionLog {
  private static final Logger LOG = System.getLogger(TransitionLog.class.getName());

  private TransitionLog() {}

  /**
   * Logs one transition. Allocates nothing unless {@code DEBUG} is enabled.
   *
   * @param detail an existing object, such as a reply; converted to text only if it is logged
   */
  static void logTransition(AcquireAttempt attempt, String transition, @Nullable Object detail) {
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(
          Level.DEBUG,
          "Lock "
              + quote(attempt.key())
              + ", attempt "
              + attempt.id()
              + ": "
              + transition
              + (detail == null ? "" : " " + quote(detail.toString())));
    }
  }
}
