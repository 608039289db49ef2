package dev.latchkey;

import java.util.concurrent.CompletionStage;

/** An acquired lock on one or more keys. Close it to release the lock. Thread-safe. */
public interface LockHandle extends AutoCloseable {
  /**
   * Returns the fencing token, which is greater than that of every earlier conflicting grant of the
   * key. To reject writes from an earlier holder, store the token with the data, and accept a write
   * only if {@code token >= storedToken}.
   *
   * @throws IllegalStateException if the handle does not have exactly one key
   */
  long token();

  /**
   * Returns the fencing token of one of this handle's keys.
   *
   * @param key the complete key, without {@code lock.prefix}
   * @throws IllegalArgumentException if the handle does not have {@code key}
   */
  long token(String key);

  /**
   * Returns whether every key is still held and its lease is valid. It uses only this JVM's clock
   * and does not contact the store, so it never blocks. Once it has returned false, it always does.
   */
  boolean isHeld();

  /**
   * Checks that the lock is still held, as {@link #isHeld} does.
   *
   * @throws LockLostException if it is not; the message has the reason
   */
  void ensureHeld();

  /**
   * Returns a stage that completes when any key is lost. It never completes if the handle is closed
   * first. Callbacks may block, since they do not run on an I/O thread.
   */
  CompletionStage<Void> whenLost();

  /**
   * Releases the lock immediately, even inside an open transaction. Further calls have no effect.
   *
   * <p>If the store is healthy, any node can acquire the keys once this method returns, unless a
   * waiter acquired them first, an enclosing call still holds them, or {@link
   * LockRequest#holdAtLeast} applies. If the store is unreachable, the release is retried in the
   * background, and this method does not throw.
   */
  @Override
  void close();
}
