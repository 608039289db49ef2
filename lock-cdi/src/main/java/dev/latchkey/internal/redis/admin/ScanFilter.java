package dev.latchkey.internal.redis.admin;

import dev.latchkey.internal.redis.pipeline.PrimarySession;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.KeyLayout.ScannedKey;
import dev.latchkey.internal.redis.protocol.ScanCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Separates locks from application data. With an empty prefix SCAN returns the whole keyspace, and
 * another library's lock cannot be distinguished from a cache entry. A key is then listed only if
 * it has a Latchkey holder or a wait queue.
 */
final class ScanFilter {
  private ScanFilter() {}

  /**
   * Completes with the elements of {@code scannedKeys} that belong to a lock, in the same order.
   */
  static CompletableFuture<List<ScannedKey>> selectLocks(
      PrimarySession session, KeyLayout layout, List<ScannedKey> scannedKeys) {
    if (scannedKeys.isEmpty() || layout.hasPrefix()) {
      return CompletableFuture.completedFuture(scannedKeys);
    }
    return session.sendCommands(
        scannedKeys.stream()
            .map(scanned -> ScanCommands.createHolderQuery(layout, scanned.key()))
            .toList(),
        replies -> filterKeys(scannedKeys, replies));
  }

  private static List<ScannedKey> filterKeys(List<ScannedKey> scannedKeys, List<Object> replies) {
    List<ScannedKey> locks = new ArrayList<>();
    for (int i = 0; i < scannedKeys.size(); i++) {
      ScannedKey scanned = scannedKeys.get(i);
      if (ScanCommands.decodeHasHolder(replies.get(i))) {
        locks.add(scanned);
      } else if (scanned.isQueue()) {
        // The lock's own name is filtered out, so the queue represents it even while it is held.
        locks.add(new ScannedKey(scanned.name(), scanned.key(), false));
      }
    }
    return locks;
  }
}
