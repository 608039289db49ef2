package dev.latchkey.internal.store.memory;

import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SerialExecutor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A store for one JVM, with the admission rules of the Redis script. Thread-safe. */
public final class InMemoryLockStore implements LockStore {
  private final Scheduler scheduler;
  private final SerialExecutor executor;
  private final Map<String, InMemoryLock> locksByKey = new HashMap<>();
  private LongConsumer wakeUpListener = attemptId -> {};

  // Starts from the wall clock, so that the tokens in a dev database increase across restarts.
  private long tokenCounter = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

  /** Creates an empty store. */
  public InMemoryLockStore(Scheduler scheduler) {
    this.scheduler = scheduler;
    this.executor = new SerialExecutor("the memory store", scheduler);
  }

  @Override
  public void setWakeUpListener(LongConsumer listener) {
    this.wakeUpListener = listener;
  }

  @Override
  public CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue) {
    return updateLock(attempt.key(), lock -> grantOrRefuse(lock, attempt, enqueue));
  }

  @Override
  public CompletableFuture<RenewalReply> renew(AcquireAttempt attempt) {
    return updateLock(
        attempt.key(),
        lock -> {
          InMemoryLock.Holder holder = lock.findHolder(attempt.id());
          if (holder != null && holder.options().renew()) {
            lock.putHolder(
                holder.withExpiry(
                    holder.id(), scheduler.nowNanos() + holder.options().leaseNanos()));
 }
 return RenewalReply.of(holder != null);
        });
  }

  @Override
  public CompletableFuture<Boolean> release(AcquireAttempt attempt, long holdAtLeastNanos) {
    return updateLock(
        attempt.key(),
        lock -> {
          InMemoryLock.Holder holder = lock.removeHolder(attempt.id());
          if (holder != null && holder.grantNanos() + holdAtLeastNanos > scheduler.nowNanos()) {
            long expiryNanos = holder.grantNanos() + holdAtLeastNanos;
            // Under another ID, so that a late renewal cannot extend it.
            lock.putHolder(holder.withExpiry(-attempt.id(), expiryNanos));
            scheduler.scheduleAt(
                expiryNanos,
                () -> {
                  var unused = release(attempt, 0);
                });
          }
          lock.dequeue(attempt.id());
          return holder != null;
        });
  }

  @Override
  public long getTimeoutNanos() {
    return POLL_INTERVAL_NANOS;
  }

  @Override
  public void close() {}

  /** Returns the keys that have an entry. Blocks briefly. */
  public List<String> listKeys() {
    return CompletableFuture.supplyAsync(() -> List.copyOf(locksByKey.keySet()), executor).join();
  }

  Optional<LockSnapshot> readSnapshot(String key, int maxEntries) {
    return updateLock(
            key,
            lock ->
                Optional.of(lock)
                    .filter(InMemoryLock::isInUse)
                    .map(used -> used.toSnapshot(key, maxEntries, scheduler.nowNanos())))
        .join();
  }

  void removeHolder(String key, long holderId) {
    updateLock(key, lock -> lock.removeHolder(holderId) != null).join();
  }

  private <T> CompletableFuture<T> updateLock(String key, Function<InMemoryLock, T> operation) {
    return CompletableFuture.supplyAsync(
        () -> {
          InMemoryLock lock = locksByKey.computeIfAbsent(key, unused -> new InMemoryLock());
          lock.removeExpiredHolders(scheduler.nowNanos());
          T result = operation.apply(lock);
          lock.advanceQueue(wakeUpListener);
          if (!lock.isInUse()) {
            locksByKey.remove(key);
          }
          return result;
        },
        executor);
  }

  private AcquireReply grantOrRefuse(InMemoryLock lock, AcquireAttempt attempt, boolean enqueue) {
    long id = attempt.id();
    InMemoryLock.Holder holder = lock.findFirstExpiringHolder();
    if (holder != null && attempt.options().hasPermitMismatch(holder.options().maxHolders())) {
      lock.dequeue(id);
      return new AcquireReply.PermitMismatch(holder.options().maxHolders());
    }
    lock.enqueue(id, attempt.options());
    lock.advanceQueue(
        admittedId -> {
          if (admittedId != id) {
            wakeUpListener.accept(admittedId);
          }
        });
    if (!lock.isBlocked(id)) {
      return grantLock(lock, attempt);
    }
    if (!enqueue) {
      lock.dequeue(id);
    }
    return new AcquireReply.Busy(
        "",
        holder == null ? null : ("this node " + holder.options().origin()).strip(),
        holder == null ? null : holder.since(),
        holder == null ? Scheduler.FOREVER_NANOS : holder.expiryNanos() - scheduler.nowNanos(),
        enqueue ? id : AcquireReply.NO_TICKET);
  }

  private AcquireReply grantLock(InMemoryLock lock, AcquireAttempt attempt) {
    long nowNanos = scheduler.nowNanos();
    long token = ++tokenCounter << AcquireReply.HAND_OFF_BITS;
    LockOptions options = attempt.options();
    lock.dequeue(attempt.id());
    lock.putHolder(
        new InMemoryLock.Holder(
            attempt.id(),
            options,
            token,
            Instant.now(),
            nowNanos,
            nowNanos + options.leaseNanos()));
    // A hand-off only saves a round trip, and this store has none.
    return new AcquireReply.Granted(token, false);
  }
}
