package dev.latchkey.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.latchkey.internal.store.LockOptions;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Forwards an engine's events to its listener, whose exceptions never reach a caller. Each method
 * has its own try block, because a shared one would allocate a lambda per event. Thread-safe.
 */
final class LockEventDispatcher implements LockEventListener {
  private static final Logger LOG = System.getLogger(LockEventDispatcher.class.getName());

  private final AtomicLong lossCount = new AtomicLong();
  private final AtomicBoolean failureLogged = new AtomicBoolean();
  private volatile @Nullable LockEventListener listener;

  void setListener(LockEventListener listener) {
    this.listener = listener;
  }

  /** Events may be dispatched only once this is true. */
  boolean hasListener() {
    return listener != null;
  }

  /** Returns the number of locks lost since startup, including this one. */
  long incrementLossCount() {
    return lossCount.incrementAndGet();
  }

  @Override
  public void onWaitStarted(LockOptions options) {
    try {
      requireNonNull(listener).onWaitStarted(options);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public void onWaitEnded(LockOptions options, AcquireStatus status, long waitedNanos) {
    try {
      requireNonNull(listener).onWaitEnded(options, status, waitedNanos);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public void onRequestFailed(LockOptions options, AcquireStatus status) {
    try {
      requireNonNull(listener).onRequestFailed(options, status);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public void onLockGranted(LockOptions options) {
    try {
      requireNonNull(listener).onLockGranted(options);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public void onHoldEnded(LockOptions options, long heldNanos) {
    try {
      requireNonNull(listener).onHoldEnded(options, heldNanos);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public void onLockLost(LockOptions options, String key, long token, String reason) {
    try {
      requireNonNull(listener).onLockLost(options, key, token, reason);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  @Override
  public Trace startTrace(LockOptions options, int keyCount) {
    try {
      return requireNonNull(listener).startTrace(options, keyCount);
    } catch (Throwable e) {
      logListenerFailure(e);
      return Trace.NONE;
    }
  }

  void endTrace(Trace trace, AcquireStatus status) {
    try {
      trace.end(status);
    } catch (Throwable e) {
      logListenerFailure(e);
    }
  }

  private void logListenerFailure(Throwable e) {
    // Only the first is a warning, because a listener that fails once may fail on every call.
    LOG.log(
        failureLogged.getAndSet(true) ? Level.DEBUG : Level.WARNING,
        "Recording a lock's telemetry failed. Locking is not affected.",
        e);
  }
}
