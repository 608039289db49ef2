package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.HashSlots;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Selects the slot whose store metadata this client watches on each primary, and retains what was
 * observed there across failovers. Thread-safe.
 */
final class WatchedSlotRegistry {
  private final RedisConfig config;
  private final KeyLayout layout;
  private final Map<Integer, ObservedMetadata> metadataBySlot = new HashMap<>();

  WatchedSlotRegistry(RedisConfig config, KeyLayout layout) {
    this.config = config;
    this.layout = layout;
  }

  /** Selects the metadata for a server that has all keys. */
  synchronized ObservedMetadata selectForStandalone(boolean enforcesSlots) {
    return metadataBySlot.computeIfAbsent(
        enforcesSlots ? HashSlots.COUNT - 1 : HashSlots.NONE, this::createMetadata);
  }

  /**
   * Selects the highest of a cluster primary's {@code ownedSlots}: all nodes must watch the same
   * slot, and resharding tools move that one last.
   *
   * @return the previously watched slots that it owns, which can reveal data loss, and last the one
   *     to watch now; empty if it owns no slot that can hold a lock
   */
  synchronized List<ObservedMetadata> selectForCluster(BitSet ownedSlots) {
    int watchedSlot = layout.getFixedSlot().orElse(ownedSlots.length() - 1);
    if (watchedSlot < 0 || !ownedSlots.get(watchedSlot)) {
      return List.of();
    }
    ObservedMetadata watched = metadataBySlot.computeIfAbsent(watchedSlot, this::createMetadata);
    watched.recordOwnedSlots(ownedSlots);
    return Stream.concat(
            metadataBySlot.values().stream()
                .filter(other -> other.getSlot() != watchedSlot && ownedSlots.get(other.getSlot())),
            Stream.of(watched))
        .toList();
  }

  /** Metadata that is no longer watched would later report a data loss that is already handled. */
  synchronized void removeMetadata(List<ObservedMetadata> replaced) {
    metadataBySlot.values().removeAll(replaced);
  }

  /** Returns the trackers of the primaries that owned {@code slot} at their last handshake. */
  synchronized List<AvailabilityTracker> listOwnerTrackers(int slot) {
    return metadataBySlot.values().stream()
        .filter(metadata -> slot == HashSlots.NONE || metadata.ownsSlot(slot))
        .map(ObservedMetadata::getAvailability)
        .toList();
  }

  synchronized boolean isAnyInFirstRecovery(long nowNanos) {
    return metadataBySlot.values().stream()
        .anyMatch(metadata -> metadata.getAvailability().isInFirstRecovery(nowNanos));
  }

  private ObservedMetadata createMetadata(int slot) {
    return new ObservedMetadata(slot, config);
  }
}
