package dev.latchkey.internal.store;

import java.util.concurrent.CompletableFuture;

/** The owner of the locks that must be written back after a server may have lost data. */
public interface ReclaimSource {
  /**
   * Passes each valid lock and each {@code holdAtLeast} key to {@code reclaimer}. Grants that were
   * requested before this call are discarded. The result completes once every lock is either
   * written back or marked as lost, and fails if one has had no reply.
   */
  CompletableFuture<?> reclaimLocks(Reclaimer reclaimer);

  /** Writes entries back to one server. */
  interface Reclaimer {
    /** Returns whether {@code key} belongs on that server. */
    boolean coversKey(String key);

    CompletableFuture<RenewalReply> reclaim(HolderEntry entry);
  }
}
