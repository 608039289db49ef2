package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.LockOptions;

/**
 * Receives an engine's events, on callers' threads or on dispatched ones, and never on a stripe or
 * an I/O thread. A re-entry is neither a wait nor a grant.
 */
public interface LockEventListener {
  /** A call starts to wait. A call with several key templates reports each template once. */
  void onWaitStarted(LockOptions options);

  /** Follows every {@link #onWaitStarted}. */
  void onWaitEnded(LockOptions options, AcquireStatus status, long waitedNanos);

  /** A call has failed because of a key that it requested with {@code options}. */
  void onRequestFailed(LockOptions options, AcquireStatus status);

  /** A caller has received one key. */
  void onLockGranted(LockOptions options);

  /** Follows every {@link #onLockGranted}, at the release or the loss. */
  void onHoldEnded(LockOptions options, long heldNanos);

  /** One key was lost. This is the only method that may block. */
  void onLockLost(LockOptions options, String key, long token, String reason);

  /**
   * Starts the trace of one call's wait, on the caller's thread. The options are its first key's.
   */
  Trace startTrace(LockOptions options, int keyCount);

  /** The trace of one wait. */
  interface Trace {
    /** For a wait that is not traced. */
    Trace NONE = status -> {};

    /** Called once, when the wait ends. */
    void end(AcquireStatus status);
  }
}
