package dev.latchkey.internal.engine;

import java.util.function.Supplier;
import java.util.ArrayList;
import dev.latchkey.internal.store.ReclaimSource;
import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.ReleaseTask;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SerialExecutor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The state of the keys that share a hash bucket, and the serial executor that owns it. Only {@link
 * #execute}, {@link #scheduleAt}, {@link #nowNanos} and {@link #getEngine} may be called from other
 * threads.
 */
final class LockStripe implements Executor {
  private final LockEngine engine;
  private final int index;
  private final Scheduler scheduler;
  private final SerialExecutor executor;
  private final Map<WaitQueue.Id, WaitQueue> waitQueuesById = new HashMap<>();
  private final Map<PollingWindow.Id, PollingWindow> pollingWindows = new HashMap<>();

  /** The waiters that have sent a request to the store. */
  private final Set<Waiter> activeWaiters = new HashSet<>();

  private final Set<Lease> leases = new HashSet<>();
  private final KeptKeys keptKeys = new KeptKeys(this);
  private int reclaimCount;

  /** Atomic, because a release ends on the store's thread. */
  private final AtomicInteger pendingReleaseCount = new AtomicInteger();

  private final Runnable onReleaseEnd = pendingReleaseCount::decrementAndGet;

  LockStripe(LockEngine engine, int index) {
    this.engine = engine;
    this.index = index;
    this.scheduler = engine.getScheduler();
    this.executor = new SerialExecutor(this, scheduler);
  }

  @Override
  public void execute(Runnable task) {
    executor.execute(task);
  }

  LockEngine getEngine() {
    return engine;
  }

  long nowNanos() {
    return scheduler.nowNanos();
  }

  /**
   * Runs {@code task} on this stripe. A cancelled task may still run, so it must check its state.
   */
  Scheduler.Timer scheduleAt(long timeNanos, Runnable task) {
    return scheduler.scheduleAt(timeNanos, () -> execute(task));
  }

  /** Handles the outcome of a store operation on this stripe. */
  @SuppressWarnings("FutureReturnValueIgnored") // The serial executor logs what a handler throws.
  <T> void handleReply(
      CompletableFuture<T> reply, Consumer<T> onReply, Consumer<StoreException> onFailure) {
    reply.whenComplete(
        (value, thrown) ->
            execute(
                () -> {
                  if (thrown == null) {
                    onReply.accept(value);
                  } else {
                    onFailure.accept(StoreException.of(thrown));
                  }
                }));
  }

  /**
   * Starts a {@link ReleaseTask}, which describes the parameters. The callback runs on this stripe.
   */
  void startRelease(
      AcquireAttempt attempt, Supplier<CompletableFuture<Boolean>> release, long inFlightUntilNanos,
      long storeEntryTtlNanos,
      Consumer<Boolean> onFirstResult) {
    pendingReleaseCount.incrementAndGet();
    new ReleaseTask(
            attempt,
            release,
            scheduler,
            inFlightUntilNanos,
            storeEntryTtlNanos)
        .send(wasMissing -> execute(() -> onFirstResult.accept(wasMissing)), onReleaseEnd);
  }

  /** Returns the key's queue, or a new private one if such waiters do not queue locally. */
  WaitQueue getOrCreateQueue(AcquireAttempt attempt) {
    WaitQueue.Id id = new WaitQueue.Id(attempt.key(), attempt.options().maxHolders());
    return attempt.options().queuesLocally()
        ? waitQueuesById.computeIfAbsent(id, unused -> new WaitQueue(this, id))
        : new WaitQueue(this, id);
  }

  void removeQueue(WaitQueue.Id id, WaitQueue queue) {
    waitQueuesById.remove(id, queue);
  }

  PollingWindow getOrCreatePollingWindow(PollingWindow.Id id) {
    return pollingWindows.computeIfAbsent(id, unused -> new PollingWindow(this, id));
  }

  void removePollingWindow(PollingWindow.Id id) {
    pollingWindows.remove(id);
  }

  void addActiveWaiter(Waiter waiter) {
    activeWaiters.add(waiter);
    engine.getWakeUpRouter().addWaiter(waiter);
  }

  void removeActiveWaiter(Waiter waiter) {
    activeWaiters.remove(waiter);
    engine.getWakeUpRouter().removeWaiter(waiter);
  }

  void addLease(Lease lease) {
    leases.add(lease);
  }

  void removeLease(Lease lease) {
    leases.remove(lease);
  }

  Stream<Lease> streamLeases() {
    return leases.stream();
  }

  /** Returns the locally queued waiters, then the active ones. */
  Stream<Waiter> streamWaiters() {
    return Stream.concat(
        waitQueuesById.values().stream().flatMap(WaitQueue::streamQueuedWaiters),
        activeWaiters.stream());
  }

  KeptKeys getKeptKeys() {
    return keptKeys;
  }

  /** Returns a number that changes whenever a reclaim starts. */
  int getReclaimCount() {
    return reclaimCount;
  }

  /** See {@link ReclaimSource#reclaimLocks}. */
  CompletableFuture<Void> reclaimLocks(ReclaimSource.Reclaimer reclaimer) {
    reclaimCount++;
    List<CompletableFuture<?>> replies = new ArrayList<>();
    leases.stream()
        .filter(lease -> reclaimer.coversKey(lease.getAttempt().key()))
        .forEach(lease -> replies.add(lease.reclaim(reclaimer)));
    keptKeys.getEntries().stream()
        .filter(entry -> reclaimer.coversKey(entry.attempt().key()))
        .forEach(entry -> replies.add(reclaimer.reclaim(entry)));
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new));
  }

  void failAllWaiters() {
    streamWaiters().toList().forEach(waiter -> waiter.cancelOnStripe(Waiter.CancelReason.SHUTDOWN));
  }

  void markAllLeasesLost() {
    List.copyOf(leases)
        .forEach(lease -> lease.markLost("the lock manager shut down while it was held."));
  }

  boolean hasLeases() {
    return !leases.isEmpty();
  }

  boolean hasPendingStoreOperations() {
    return pendingReleaseCount.get() > 0 || !activeWaiters.isEmpty();
  }

  boolean isEmpty() {
    return waitQueuesById.isEmpty()
        && pollingWindows.isEmpty()
        && !hasLeases()
        && !hasPendingStoreOperations();
  }

  @Override
  public String toString() {
    return "stripe " + index + " of manager " + quote(engine.getName());
  }
}
