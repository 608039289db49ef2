package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a connect step that must have succeeded before operations are sent. Concurrent callers
 * share one attempt, and an outage is logged once at its start and once at its end. Thread-safe.
 */
final class ConnectionGuard {
  private static final Logger LOG = System.getLogger(ConnectionGuard.class.getName());

  /** How long callers receive a failed attempt's exception, which limits the rate of attempts. */
  private static final long RETRY_DELAY_NANOS = MILLISECONDS.toNanos(50);

  private enum State {
    DISCONNECTED,
    READY,
    FAILED
  }

  /** Names the step in {@code DEBUG} messages. */
  private final String stepName;

  private final String serverName;
  private final RedisErrors errors;
  private final Scheduler scheduler;
  private final Supplier<CompletableFuture<?>> connectStep;
  private final AtomicReference<@Nullable CompletableFuture<Boolean>> currentAttempt =
      new AtomicReference<>();

  /** Makes reading {@link #state} and starting an attempt atomic with respect to its completion. */
  private final Object attemptLock = new Object();

  private final AtomicReference<State> state = new AtomicReference<>(State.DISCONNECTED);

  private volatile boolean hasConnected;
  private volatile boolean outageLogged;
  private volatile boolean closed;

  ConnectionGuard(
      String stepName,
      String serverName,
      RedisErrors errors,
      Scheduler scheduler,
      Supplier<CompletableFuture<?>> connectStep) {
    this.stepName = stepName;
    this.serverName = serverName;
    this.errors = errors;
    this.scheduler = scheduler;
    this.connectStep = connectStep;
  }

  boolean isReady() {
    return state.get() == State.READY && !closed;
  }

  boolean isClosed() {
 return closed;
 }

 boolean hasFailed() {
    return state.get() == State.FAILED;
  }

  /** Records that an operation has failed, so that the step must be repeated. */
  void markFailed() {
    state.set(State.FAILED);
  }

  /** Records that the step's result may be out of date, although nothing has failed. */
  void markStale() {
    state.compareAndSet(State.READY, State.DISCONNECTED);
  }

  /**
   * Joins the attempt that is running or has just failed, or starts one. It fails with a {@link
   * StoreException}. If the guard is ready the step does not run, since it may have succeeded after
   * the caller's {@link #isReady}.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
  CompletableFuture<Boolean> connect() {
    if (closed) {
      return CompletableFuture.failedFuture(errors.createFailure(ErrorCode.CLOSED));
    }
    CompletableFuture<Boolean> attempt = new CompletableFuture<>();
    synchronized (attemptLock) {
      if (isReady()) {
        return CompletableFuture.completedFuture(true);
      }
      CompletableFuture<Boolean> existing = currentAttempt.compareAndExchange(null, attempt);
      if (existing != null) {
        return existing;
      }
    }
    logStep(hasConnected ? "Reconnecting to " : "Connecting to ", null);
    CompletableFuture.completedFuture(true)
        .thenCompose(unused -> connectStep.get())
        .whenComplete((unused, thrown) -> finishAttempt(attempt, thrown));
    return attempt;
  }

  void connectInBackground() {
    if (!isReady()) {
      var unused = connect();
    }
  }

  void close() {
    closed = true;
    CompletableFuture<Boolean> attempt = currentAttempt.get();
    if (attempt != null) {
      attempt.completeExceptionally(errors.createFailure(ErrorCode.CLOSED));
    }
  }

  private void finishAttempt(CompletableFuture<Boolean> attempt, @Nullable Throwable thrown) {
    boolean wasInOutage = outageLogged;
    outageLogged = thrown != null;
    if (thrown == null) {
      hasConnected = true;
      synchronized (attemptLock) {
        state.set(State.READY);
        currentAttempt.set(null);
      }
      logStep("Connected to ", null);
      attempt.complete(true);
      if (wasInOutage) {
        logUnlessClosed(Level.INFO, serverName + " is usable again.");
      }
      return;
    }
    StoreException failure = errors.toStoreException(thrown);
    state.set(State.FAILED);
    logStep("Could not connect to ", failure);
    scheduler.scheduleAt(scheduler.nowNanos() + RETRY_DELAY_NANOS, () -> currentAttempt.set(null));
    attempt.completeExceptionally(failure);
    if (!wasInOutage) {
      logUnlessClosed(Level.WARNING, failure.getReason() + " Trying again in the background.");
    }
  }

  private void logStep(String event, @Nullable StoreException failure) {
    if (LOG.isLoggable(Level.DEBUG)) {
      LOG.log(Level.DEBUG, event + serverName + " (" + stepName + ").", failure);
    }
  }

  private void logUnlessClosed(Level level, String message) {
    if (!closed) {
      scheduler.dispatch(() -> LOG.log(level, message));
    }
  }
}
