package dev.latchkey.internal.redis.admin;

import dev.latchkey.internal.store.LockSnapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Merges the snapshots of one key from the servers of a quorum. */
final class SnapshotMerger {
  private SnapshotMerger() {}

  /**
   * Keeps the holders that are in at least {@code minCopies} of {@code snapshots}. The others have
   * lost their vote and are being rolled back.
   */
  static LockSnapshot mergeSnapshots(List<LockSnapshot> snapshots, int minCopies) {
    if (snapshots.size() == 1) {
      return snapshots.getFirst();
    }
    List<LockSnapshot.Holder> holders =
        snapshots.stream()
            .flatMap(snapshot -> snapshot.holders().stream())
            .collect(Collectors.groupingBy(LockSnapshot.Holder::name))
            .values()
            .stream()
            .filter(copies -> copies.size() >= minCopies)
            .map(SnapshotMerger::mergeHolder)
            .toList();
    LockSnapshot holderSource =
        Collections.max(
            snapshots,
            Comparator.comparing(
                    (LockSnapshot snapshot) ->
                        !holders.isEmpty() && hasHolder(snapshot, holders.getFirst().name()))
                .thenComparing(LockSnapshot::holderCount));
    LockSnapshot waiterSource =
        Collections.max(snapshots, Comparator.comparingInt(LockSnapshot::waiterCount));
    int unlistedHolderCount = holderSource.holderCount() - holderSource.holders().size();
    return new LockSnapshot(
        holderSource.key(),
        holderSource.maxHolders(),
        holders.size() + unlistedHolderCount,
        holders,
        waiterSource.waiterCount(),
        waiterSource.waiters());
  }

  private static boolean hasHolder(LockSnapshot snapshot, String holderName) {
    return snapshot.holders().stream().anyMatch(holder -> holder.name().equals(holderName));
  }

  private static LockSnapshot.Holder mergeHolder(List<LockSnapshot.Holder> copies) {
    LockSnapshot.Holder selected =
        Collections.max(
            copies,
            Comparator.comparingInt(SnapshotMerger::getStatePrecedence)
                .thenComparing(LockSnapshot.Holder::ageMillis));
    return new LockSnapshot.Holder(
        selected.state(),
        selected.name(),
        selected.instanceId(),
        selected.attemptId(),
        selected.node(),
        selected.method(),
        selected.since(),
        selected.ageMillis(),
        selected.expiresInMillis(),
        copies.stream().flatMap(copy -> copy.tokens().stream()).toList());
  }

  /** A server may have missed a transition, so the later state takes precedence. */
  private static int getStatePrecedence(LockSnapshot.Holder holder) {
    return switch (holder.state()) {
      case HELD -> 0;
      case KEPT -> 1;
      case REVOKED -> 2;
      case FOREIGN -> 3;
    };
  }
}
