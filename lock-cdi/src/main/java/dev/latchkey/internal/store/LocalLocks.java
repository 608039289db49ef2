package dev.latchkey.internal.store;

import java.util.Collection;

/** One engine's holders and waiters, as the admin interface of any node accesses them. */
public interface LocalLocks {
  /** Returns the local holders and waiters of {@code keys}. Blocks briefly. */
  NodeSnapshot createSnapshot(Collection<String> keys);

  /**
   * Marks the lock of {@code attemptId} as lost, if this engine holds it.
   *
   * @param revokedBy the operator's name, for the holder's exception and log
   */
  void revokeHolder(String key, long attemptId, String revokedBy);
}
