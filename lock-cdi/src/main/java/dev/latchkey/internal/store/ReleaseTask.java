package dev.latchkey.internal.store;

import static dev.latchkey.internal.util.MessageFormatter.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Sends a release, and repeats it until the attempt is certainly gone from the store or has expired
 * there. Its steps run one after another.
 */
public final class ReleaseTask {
  private static final Logger LOG = System.getLogger(ReleaseTask.class.getName());
  private static final long INITIAL_BACKOFF_NANOS = MILLISECONDS.toNanos(100);

  private final AcquireAttempt attempt;
  private final Supplier<CompletableFuture<Boolean>> release;
  private final Scheduler scheduler;
  private final long inFlightUntilNanos;
  private final long retryDeadlineNanos;
  private long backoffNanos = INITIAL_BACKOFF_NANOS;

  /**
   * Creates a task that has sent nothing yet.
   *
   * @param release sends one release of {@code attempt}
   * @param inFlightUntilNanos until when an acquire of the attempt may still arrive, or 0. A
   *     release can overtake it on another connection, so one more is sent at that time.
   * @param storeEntryTtlNanos how long the store keeps the attempt without a release
   */
  public ReleaseTask(
      AcquireAttempt attempt,
      Supplier<CompletableFuture<Boolean>> release,
      Scheduler scheduler,
      long inFlightUntilNanos,
      long storeEntryTtlNanos) {
    this.attempt = attempt;
    this.release = release;
    this.scheduler = scheduler;
    this.inFlightUntilNanos = inFlightUntilNanos;
    this.retryDeadlineNanos =
        Math.max(scheduler.nowNanos(), inFlightUntilNanos) + storeEntryTtlNanos;
  }

  /**
   * Sends the release. The callbacks run on the thread that completes it, and must not block.
   *
   * @param onFirstResult receives true if the store replied that the attempt was not a holder. Only
   *     the first reply shows that, since a retry may find the effect of an earlier send.
   * @param onEnd runs when nothing more will be sent
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  public void send(Consumer<Boolean> onFirstResult, Runnable onEnd) {
    long sentNanos = scheduler.nowNanos();
    release
        .get()
        .whenComplete(
            (wasHolder, thrown) -> {
              if (thrown != null) {
                retryAfterFailure(StoreException.of(thrown), onEnd);
              } else if (sentNanos < inFlightUntilNanos) {
                resendAt(inFlightUntilNanos, onEnd);
              } else {
                onEnd.run();
              }
              onFirstResult.accept(thrown == null && !wasHolder);
            });
  }

  private void retryAfterFailure(StoreException failure, Runnable onEnd) {
    long retryNanos = scheduler.nowNanos() + backoffNanos;
    backoffNanos = Math.min(2 * backoffNanos, LockStore.POLL_INTERVAL_NANOS);
    boolean willRetry = retryNanos < retryDeadlineNanos;
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(
          Level.DEBUG,
          "Release of "
              + quote(attempt.key())
              + " failed (attempt="
              + attempt.id()
              + ", willRetry="
              + willRetry
              + "): "
              + failure.getReason());
    }
    if (willRetry) {
      resendAt(retryNanos, onEnd);
    } else {
      onEnd.run();
    }
  }

  private void resendAt(long timeNanos, Runnable onEnd) {
    scheduler.scheduleAt(timeNanos, () -> send(wasMissing -> {}, onEnd));
  }
}
