package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.transport.HashSlots;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The highest epoch and counter that this client has read from one slot's store metadata. The
 * script detects data loss by comparing them with the stored values, on whichever server has the
 * slot by then. It also owns the other state that must outlive a failover. Thread-safe.
 */
final class ObservedMetadata {
  private final int slot;
  private final AtomicLong epochMicros = new AtomicLong();
  private final AtomicLong counter = new AtomicLong();
  private final NodeRegistration registration;
  private final AvailabilityTracker availability = new AvailabilityTracker();

  private volatile boolean mayHaveReplicated;

  // Null outside a cluster. Replaced, never modified.
  private volatile @Nullable BitSet ownedSlots;
  private volatile @Nullable BitSet alwaysOwnedSlots;

  ObservedMetadata(int slot, RedisConfig config) {
    this.slot = slot;
    this.registration = new NodeRegistration(config);
  }

  NodeRegistration getRegistration() {
    return registration;
  }

  AvailabilityTracker getAvailability() {
    return availability;
  }

  /** Returns the watched slot, or {@link HashSlots#NONE}. */
  int getSlot() {
    return slot;
  }

  long getEpochMicros() {
    return epochMicros.get();
  }

  long getCounter() {
    return counter.get();
  }

  void recordValues(long observedEpochMicros, long observedCounter) {
    epochMicros.accumulateAndGet(observedEpochMicros, Math::max);
    counter.accumulateAndGet(observedCounter, Math::max);
  }

  /**
   * Returns false if a reply to a request with {@code sentEpoch} may precede this node's reclaim.
   */
  boolean isInEpoch(long sentEpoch) {
    return !registration.isEnabled() || sentEpoch == getEpochMicros();
  }

  void markReplicated() {
    mayHaveReplicated = true;
  }

  /**
   * Returns whether another server may have a copy of the data, and so could act as the primary.
   */
  boolean mayHaveReplicated() {
    return mayHaveReplicated;
  }

  /**
   * Makes the next batch start a recovery, unless the epoch is already above {@code suspectEpoch}.
   */
  void suspectDataLoss(long suspectEpoch) {
    epochMicros.compareAndSet(suspectEpoch, suspectEpoch + 1);
  }

  /** Takes over from the metadata that the same primary was watched through before. */
  void continueFrom(ObservedMetadata previous) {
    registration.continueFrom(previous.registration);
    if (previous.availability.isRecovering()
        || previous.registration.hasMissedEpoch(previous.getEpochMicros())) {
      suspectDataLoss(getEpochMicros());
    }
  }

  /** Records the slots of the cluster primary that has the watched slot. */
  synchronized void recordOwnedSlots(BitSet slots) {
    BitSet intersection = (BitSet) slots.clone();
    intersection.and(alwaysOwnedSlots == null ? slots : alwaysOwnedSlots);
    alwaysOwnedSlots = intersection;
    ownedSlots = slots;
  }

  boolean ownsSlot(int otherSlot) {
    BitSet slots = ownedSlots;
    return slots == null || slots.get(otherSlot);
  }

  /** Returns false for a slot that was imported, whose holders may never have had to reclaim. */
  boolean hasAlwaysOwnedSlot(int otherSlot) {
    BitSet slots = alwaysOwnedSlots;
    return slots == null || slots.get(otherSlot);
  }
}
