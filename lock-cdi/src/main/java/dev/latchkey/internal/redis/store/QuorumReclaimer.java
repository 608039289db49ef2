package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import java.util.concurrent.CompletableFuture;

/** Reclaims on one server of a quorum, whose reply alone decides nothing about the lock. */
record QuorumReclaimer(ReclaimSource.Reclaimer server) implements ReclaimSource.Reclaimer {
  @Override
  public boolean coversKey(String key) {
    return server.coversKey(key);
  }

  @Override
  public CompletableFuture<RenewalReply> reclaim(HolderEntry entry) {
    return server
        .reclaim(entry)
        .thenApply(reply -> new RenewalReply(RenewalReply.Status.UNDECIDED, reply.limit()));
  }
}
