package dev.latchkey.internal.store.memory;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockSnapshot;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The holders and the queue of one key. Accessed only on the store's serial executor. */
final class InMemoryLock {
  /**
   * One holder's entry.
   *
   * @param id the attempt's ID, negated while {@code holdAtLeast} keeps the key
   */
  record Holder(
      long id, LockOptions options, long token, Instant since, long grantNanos, long expiryNanos) {
    Holder withExpiry(long newId, long newExpiryNanos) {
      return new Holder(newId, options, token, since, grantNanos, newExpiryNanos);
    }

    LockSnapshot.Holder toSnapshot(long nowNanos) {
      return new LockSnapshot.Holder(
          id < 0 ? LockSnapshot.State.KEPT : LockSnapshot.State.HELD,
          Long.toString(id),
          InMemoryLockAdmin.INSTANCE_ID,
          id,
          LockAdmin.getNodeName(),
          options.origin(),
          since,
          NANOSECONDS.toMillis(nowNanos - grantNanos),
          NANOSECONDS.toMillis(expiryNanos - nowNanos),
          List.of(token));
    }
  }

  private final Map<Long, Holder> holdersById = new LinkedHashMap<>();
  private final NavigableSet<Holder> holdersByExpiry =
      new TreeSet<>(Comparator.comparingLong(Holder::expiryNanos).thenComparingLong(Holder::id));

  /** The first waiters, which all have capacity and have been woken. */
  private final LinkedHashMap<Long, LockOptions> admittedWaiters = new LinkedHashMap<>();

  private final LinkedHashMap<Long, LockOptions> blockedWaiters = new LinkedHashMap<>();

  boolean isInUse() {
    return !holdersById.isEmpty() || !admittedWaiters.isEmpty() || !blockedWaiters.isEmpty();
  }

  @Nullable Holder findHolder(long id) {
    return holdersById.get(id);
  }

  @Nullable Holder findFirstExpiringHolder() {
    return holdersByExpiry.isEmpty() ? null : holdersByExpiry.first();
  }

  void putHolder(Holder holder) {
    Holder replaced = holdersById.put(holder.id, holder);
    if (replaced != null) {
      holdersByExpiry.remove(replaced);
    }
    holdersByExpiry.add(holder);
  }

  @Nullable Holder removeHolder(long id) {
    Holder holder = holdersById.remove(id);
    if (holder != null) {
      holdersByExpiry.remove(holder);
    }
    return holder;
  }

  void removeExpiredHolders(long nowNanos) {
    while (!holdersByExpiry.isEmpty() && holdersByExpiry.first().expiryNanos <= nowNanos) {
      removeHolder(holdersByExpiry.first().id);
    }
  }

  /** Queues {@code id}, unless it is already a holder or a waiter. */
  void enqueue(long id, LockOptions options) {
    if (!holdersById.containsKey(id) && !admittedWaiters.containsKey(id)) {
      blockedWaiters.put(id, options);
    }
  }

  void dequeue(long id) {
    admittedWaiters.remove(id);
    blockedWaiters.remove(id);
  }

  boolean isBlocked(long id) {
    return blockedWaiters.containsKey(id);
  }

  /** Admits the waiters that have capacity, in order, and passes each ID to {@code onAdmitted}. */
  void advanceQueue(LongConsumer onAdmitted) {
    while (!blockedWaiters.isEmpty() && hasCapacityFor(blockedWaiters.firstEntry().getValue())) {
      Map.Entry<Long, LockOptions> first = blockedWaiters.pollFirstEntry();
      admittedWaiters.put(first.getKey(), first.getValue());
      onAdmitted.accept(first.getKey());
    }
  }

  LockSnapshot toSnapshot(String key, int maxEntries, long nowNanos) {
    return new LockSnapshot(
        key,
        holdersByExpiry.isEmpty() ? 1 : holdersByExpiry.first().options.maxHolders(),
        holdersById.size(),
        holdersById.values().stream()
            .limit(maxEntries)
            .map(holder -> holder.toSnapshot(nowNanos))
            .toList(),
        admittedWaiters.size() + blockedWaiters.size(),
        // One entry is enough to have the node queried for its waiters.
        Stream.concat(admittedWaiters.values().stream(), blockedWaiters.values().stream())
            .limit(1)
            .map(
                options ->
                    new LockSnapshot.Waiter(
                        InMemoryLockAdmin.INSTANCE_ID, options.maxHolders(), options.fair(), 0))
            .toList());
  }

  private boolean hasCapacityFor(LockOptions options) {
    int count = holdersById.size() + admittedWaiters.size();
    if (count == 0) {
      return true;
    }
    LockOptions current =
        holdersByExpiry.isEmpty()
            ? admittedWaiters.firstEntry().getValue()
            : holdersByExpiry.first().options;
    return current.maxHolders() == options.maxHolders() && options.hasCapacity(count);
  }
}
