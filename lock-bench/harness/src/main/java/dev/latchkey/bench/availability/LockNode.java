package dev.latchkey.bench.availability;

import java.time.Duration;

/** One client of a lock library, with its own connections. A failure is an unchecked exception. */
interface LockNode extends AutoCloseable {
  /** The default of {@code lock.wait}. {@code RLock} has no default, so it uses the same value. */
  Duration DEFAULT_WAIT = Duration.ofSeconds(10);

  /**
   * Acquires {@code key}, runs {@code onGrant}, and releases the key. A failed release is ignored.
   *
   * @return false if the key was still busy after {@code waitTimeout}
   */
  boolean tryRun(String key, Duration waitTimeout, Runnable onGrant) throws InterruptedException;

  /** Acquires a lock on {@code key} that is renewed until {@link #close}. */
  void acquireHeldLock(String key);

  /** Returns whether the lock from {@link #acquireHeldLock} is intact. Call on the same thread. */
  boolean isStillHeld(String key);

  /** Returns the result of the library's readiness check; true if it has none. */
  default boolean isReady() {
    return true;
  }

  @Override
  void close();
}
