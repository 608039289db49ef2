package dev.latchkey.internal.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.config.LockDefaults;
import dev.latchkey.internal.scope.DefaultLockManager;
import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.scope.TransactionAdapter;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.memory.InMemoryLockStore;
import dev.latchkey.internal.util.EventLoopDetector;
import dev.latchkey.internal.util.ManualScheduler;
import dev.latchkey.internal.util.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Simulated nodes that share one in-memory store, over connections that can delay and drop
 * messages. Accessed only on the test thread.
 */
final class SimulatedNetwork {
  static final Duration TIMEOUT = ofSeconds(2);
  static final LockDefaults DEFAULTS =
      new LockDefaults(ofSeconds(10), ofSeconds(15), ofHours(1), ofSeconds(15), ofSeconds(5));

  private static final long IDS_PER_NODE = 1_000_000_000;
  private static final long DROPPED_DELAY_NANOS = Long.MAX_VALUE;

  private final ManualScheduler clock;
  private final RecoveringStore store;
  private final List<Node> nodes = new ArrayList<>();

  SimulatedNetwork(long seed) {
    this(seed, UnaryOperator.identity());
  }

  /**
   * @param storeClockFactory lets a test give the store a clock that breaks the engine's
   *     assumptions
   */
  SimulatedNetwork(long seed, UnaryOperator<Scheduler> storeClockFactory) {
    clock = new ManualScheduler(seed);
    store =
        new RecoveringStore(
            storeClockFactory.apply(clock),
            id -> nodes.get((int) (id / IDS_PER_NODE)).deliverWakeUp(id % IDS_PER_NODE));
  }

  ManualScheduler getClock() {
    return clock;
  }

  InMemoryLockStore getStore() {
    return store.getLocks();
  }

  RecoveringStore getServer() {
    return store;
  }

  List<Node> getNodes() {
    return nodes;
  }

  Node addNode() {
    Node node = new Node(nodes.size());
    nodes.add(node);
    return node;
  }

  final class Node implements LockStore {
    private final LockEngine engine;
    private final DefaultLockManager manager;
    private final long firstId;
    private final SimulatedSession session;
    private final List<String> sentOperations = new ArrayList<>();
    private LongSupplier requestDelayNanos = () -> 0;
    private LongSupplier replyDelayNanos = () -> 0;
    private LongConsumer wakeUpListener;

    private Node(int index) {
      firstId = index * IDS_PER_NODE;
      session = new SimulatedSession(this, index, store, clock);
      engine = new LockEngine("", DEFAULTS, this, clock);
      manager =
          new DefaultLockManager(
              engine, new ScopeStack(TransactionAdapter.NONE), EventLoopDetector.NONE);
    }

    LockEngine getEngine() {
      return engine;
    }

    SimulatedSession getSession() {
      return session;
    }

    List<String> getSentOperations() {
      return sentOperations;
    }

    void setRequestDelayNanos(LongSupplier delayNanos) {
      requestDelayNanos = delayNanos;
    }

    void setReplyDelayNanos(LongSupplier delayNanos) {
      replyDelayNanos = delayNanos;
    }

    CompletableFuture<LockHandle> startAcquire(LockRequest request) {
      return manager.acquireAsync(request).toCompletableFuture();
    }

    /** Starts an acquisition, and runs the tasks that are due without advancing the clock. */
    CompletableFuture<LockHandle> acquireAndRunDueTasks(LockRequest request) {
      CompletableFuture<LockHandle> acquisition = startAcquire(request);
      clock.advance(Duration.ZERO);
      return acquisition;
    }

    void partition() {
      requestDelayNanos = () -> DROPPED_DELAY_NANOS;
      replyDelayNanos = () -> DROPPED_DELAY_NANOS;
    }

    void dropWakeUps() {
      wakeUpListener = attemptId -> {};
    }

    void restore() {
      requestDelayNanos = () -> 0;
      replyDelayNanos = () -> 0;
    }

    @Override
    public void setWakeUpListener(LongConsumer wakeUpListener) {
      this.wakeUpListener = wakeUpListener;
    }

    @Override
    public void setReclaimSource(ReclaimSource source) {
      session.setSource(source);
    }

    @Override
    public CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue) {
      return sendInEpoch(
          "acquire",
          () -> {
            if (store.isRecovering()) {
              return Optional.empty();
            }
            AcquireReply reply = getStore().acquire(toGlobalAttempt(attempt), enqueue).join();
            return Optional.of(
                reply instanceof AcquireReply.Granted granted
                    ? new AcquireReply.Granted(
                        store.toGlobalToken(granted.token()), true, session.getLimit())
                    : reply);
          });
    }

    @Override
    public CompletableFuture<RenewalReply> renew(AcquireAttempt attempt) {
      return sendInEpoch(
              "renew", () -> Optional.of(getStore().renew(toGlobalAttempt(attempt)).join()))
          .thenApply(reply -> new RenewalReply(reply.status(), session.getLimit()));
    }

    @Override
    public CompletableFuture<?> restoreIfFree(HolderEntry entry) {
      return session.reclaim(entry);
    }

    @Override
    public CompletableFuture<Boolean> release(AcquireAttempt attempt, long holdAtLeastNanos) {
      // The in-memory store has no queue TTL, so this simulates the expiry after a dropped release.
      Scheduler.Timer expiryTimer =
          clock.scheduleAt(
              clock.nowNanos() + Math.max(attempt.options().leaseNanos(), QUEUE_ENTRY_TTL_NANOS),
              () -> getStore().release(toGlobalAttempt(attempt), 0).join());
      return sendOperation(
          "release",
          () -> {
            expiryTimer.cancel();
            return getStore().release(toGlobalAttempt(attempt), holdAtLeastNanos).join();
          });
    }

    @Override
    public long getTimeoutNanos() {
      return TIMEOUT.toNanos();
    }

    @Override
    public void close() {}

    private void deliverWakeUp(long id) {
      scheduleDelivery(replyDelayNanos.getAsLong(), () -> wakeUpListener.accept(id));
    }

    AcquireAttempt toGlobalAttempt(AcquireAttempt attempt) {
      return new AcquireAttempt(
          attempt.key(), firstId + attempt.id(), attempt.options(), attempt.startNanos());
    }

    /** Fails as recovering if the node has not reclaimed, or if {@code operation} has no result. */
    private <T> CompletableFuture<T> sendInEpoch(String verb, Supplier<Optional<T>> operation) {
      long usableEpoch = session.getUsableEpoch();
      return sendOperation(
              verb, () -> usableEpoch == store.getEpoch() ? operation.get() : Optional.<T>empty())
          .thenCompose(
              result ->
                  result
                      .map(CompletableFuture::completedFuture)
                      .orElseGet(
                          () ->
                              CompletableFuture.failedFuture(
                                  new StoreException(
                                      StoreException.Kind.RECOVERING, "recovering."))));
    }

    <T> CompletableFuture<T> sendOperation(String verb, Supplier<T> operation) {
      sentOperations.add(verb);
      CompletableFuture<T> reply = new CompletableFuture<>();
      long delayNanos = requestDelayNanos.getAsLong();
      if (delayNanos < getTimeoutNanos()) {
        scheduleDelivery(
            delayNanos,
            () -> {
              T result = operation.get();
              scheduleDelivery(replyDelayNanos.getAsLong(), () -> reply.complete(result));
            });
      }
      // A dropped connection fails a request early, while it may still be in flight.
      long timeoutNanos =
          delayNanos > getTimeoutNanos() / 2 && delayNanos < getTimeoutNanos()
              ? getTimeoutNanos() / 10
              : getTimeoutNanos();
      Scheduler.Timer timer =
          clock.scheduleAt(
              clock.nowNanos() + timeoutNanos,
              () ->
                  reply.completeExceptionally(
                      new StoreException(StoreException.Kind.UNKNOWN, "no reply.")));
      return reply.whenComplete((result, thrown) -> timer.cancel());
    }

    private void scheduleDelivery(long delayNanos, Runnable task) {
      if (delayNanos != DROPPED_DELAY_NANOS) {
        clock.scheduleAt(clock.nowNanos() + delayNanos, task);
      }
    }
  }

  /** Releases without waiting, because no other thread advances the clock. */
  static void releaseHandle(LockHandle handle) {
    var unused = ((DefaultLockHandle) handle).releaseLocks(true);
  }
}
