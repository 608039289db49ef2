package dev.latchkey.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.LockRequest;
import dev.latchkey.internal.config.LockDefaults;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.util.Scheduler;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** One manager's store, scheduler and per-key state. Thread-safe. */
public final class LockEngine implements AutoCloseable {
  /** The maximum number of calls that wait at the same time. */
  static final int MAX_WAITING_CALLS = 100_000;

  private static final int STRIPE_COUNT = 64;

  private final String name;
  private final LockDefaults defaults;
  private final LockStore store;
  private final Scheduler scheduler;
  private final LockOptionsResolver optionsResolver;
  private final LockEventDispatcher eventDispatcher = new LockEventDispatcher();
  private final WakeUpRouter wakeUpRouter = new WakeUpRouter();
  private final LockStripe[] stripes = new LockStripe[STRIPE_COUNT];
  private final AtomicInteger waitingCallCount = new AtomicInteger();
  private final AtomicLong lastAttemptId = new AtomicLong();
  private final AtomicBoolean connectStarted = new AtomicBoolean();
  private final AtomicBoolean closing = new AtomicBoolean();

  /**
   * Creates an engine that owns {@code store} and {@code scheduler}, and has not connected yet.
   *
   * @param name the manager's name; empty for the default manager
   */
  public LockEngine(String name, LockDefaults defaults, LockStore store, Scheduler scheduler) {
    this.name = name;
    this.defaults = defaults;
    this.store = store;
    this.scheduler = scheduler;
    this.optionsResolver = new LockOptionsResolver(defaults);
    Arrays.setAll(stripes, index -> new LockStripe(this, index));
    store.setWakeUpListener(wakeUpRouter);
    store.setReclaimSource(this::reclaimLocks);
  }

  /** Connects the store in the background. Only the first call has an effect. */
  public void connect() {
    if (connectStarted.compareAndSet(false, true)) {
      store.connect();
    }
  }

  /**
   * Validates {@code request} and applies this manager's defaults.
   *
   * @param origin the locked method's name, which other nodes show; may be empty
   * @throws IllegalArgumentException if the combination of options is not supported
   */
  public MultiKeyRequest createRequest(LockRequest request, String origin) {
    return compileRequest(request, origin).apply(request.getKeys());
  }

  /**
   * Like {@link #createRequest}, but returns a function from sorted, distinct keys to a request.
   */
  public Function<List<String>, MultiKeyRequest> compileRequest(
      LockRequest request, String origin) {
    LockOptions options = optionsResolver.resolveOptions(request, origin);
    store.validateOptions(options);
    long waitNanos = optionsResolver.resolveWaitNanos(request);
    return keys -> {
      KeyRequest[] keyRequests = new KeyRequest[keys.size()];
      Arrays.setAll(keyRequests, index -> new KeyRequest(this, keys.get(index), options));
      return new MultiKeyRequest(List.of(keyRequests), waitNanos, request.getWaitFor().isEmpty());
    };
  }

  /** Sets the listener for calls that start from now on. Call it at most once. */
  public void setEventListener(LockEventListener listener) {
    eventDispatcher.setListener(listener);
  }

  public Scheduler getScheduler() {
    return scheduler;
  }

  /** Fails all current waiters and every later request. Holders keep their locks. */
  public void rejectNewRequests() {
    if (closing.compareAndSet(false, true)) {
      executeOnEveryStripe(LockStripe::failAllWaiters);
    }
  }

  /**
   * Rejects new requests, waits up to the shutdown timeout for holders, marks the remaining locks
   * as lost, and disconnects.
   */
  @Override
  public void close() {
    rejectNewRequests();
    waitWhileAnyStripe(LockStripe::hasLeases, Scheduler.toNanos(defaults.shutdownTimeout()));
    executeOnEveryStripe(LockStripe::markAllLeasesLost);
    waitWhileAnyStripe(LockStripe::hasPendingStoreOperations, store.getTimeoutNanos());
    store.close();
    scheduler.close();
  }

  String getName() {
    return name;
  }

  LockStore getStore() {
    return store;
  }

  LockEventDispatcher getEventDispatcher() {
    return eventDispatcher;
  }

  WakeUpRouter getWakeUpRouter() {
    return wakeUpRouter;
  }

  LockStripe getStripe(String key) {
    return stripes[Math.floorMod(key.hashCode(), STRIPE_COUNT)];
  }

  /**
   * Returns how long one renewal keeps a lease of this length valid. The store's validity limit
   * enforces {@code maxValidity}; this cap only makes a long lease notice a deleted key in time.
   */
  long getValidityNanos(long leaseNanos) {
    long maxValidityNanos = Scheduler.toNanos(defaults.maxValidity());
    return maxValidityNanos == 0 ? leaseNanos : Math.min(leaseNanos, 2 * maxValidityNanos);
  }

  boolean isClosing() {
    return closing.get();
  }

  long allocateAttemptId() {
    return lastAttemptId.incrementAndGet();
  }

  /** Counts one more waiting call, and returns whether that is within the limit. */
  boolean addWaitingCall() {
    return waitingCallCount.incrementAndGet() <= MAX_WAITING_CALLS;
  }

  void removeWaitingCall() {
    waitingCallCount.decrementAndGet();
  }

  /** Returns whether the engine has no state for any key. */
  boolean isIdle() {
    return waitingCallCount.get() == 0
        && wakeUpRouter.isEmpty()
        && !matchesAnyStripe(stripe -> !stripe.isEmpty());
  }

  private CompletableFuture<?> reclaimLocks(ReclaimSource.Reclaimer reclaimer) {
    return CompletableFuture.allOf(
        Arrays.stream(stripes)
            .map(
                stripe ->
                    CompletableFuture.completedFuture(reclaimer)
                        .thenComposeAsync(stripe::reclaimLocks, stripe))
            .toArray(CompletableFuture<?>[]::new));
  }

  private void executeOnEveryStripe(Consumer<LockStripe> task) {
    for (LockStripe stripe : stripes) {
      stripe.execute(() -> task.accept(stripe));
    }
  }

  private boolean matchesAnyStripe(Predicate<LockStripe> condition) {
    return Arrays.stream(stripes)
        .anyMatch(
            stripe -> CompletableFuture.supplyAsync(() -> condition.test(stripe), stripe).join());
  }

  private void waitWhileAnyStripe(Predicate<LockStripe> condition, long timeoutNanos) {
    long startNanos = System.nanoTime();
    while (matchesAnyStripe(condition)
        && System.nanoTime() - startNanos < timeoutNanos
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(5));
    }
  }
}
