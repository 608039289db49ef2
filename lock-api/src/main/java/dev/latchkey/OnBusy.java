package dev.latchkey;

/** What a {@link Locked} call does if a key is still held when the wait timeout elapses. */
public enum OnBusy {
  /** Throws {@link LockBusyException}. */
  THROW,
  /**
   * Returns without running the method. The return type must be {@code void} or {@code Optional},
   * or a {@code CompletionStage} or {@code Uni} of {@code Void} or {@code Optional}. If the store
   * is unavailable, the call still throws {@link LockUnavailableException}.
   */
  SKIP
}
