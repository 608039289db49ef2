package dev.latchkey.bench.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Verifies mutual exclusion from inside the measured critical sections, by counting the concurrent
 * holders of each shared key.
 *
 * <p>Counting alone cannot fail for a key that has one caller, or for a semaphore with more permits
 * than there are cores. So every {@code CHECK_INTERVAL_MILLIS} a second client tries to acquire a
 * held key, or permit holders extend their hold by {@code PERMIT_HOLD_MILLIS}.
 */
final class ExclusionChecker implements AutoCloseable {
  private static final long CHECK_INTERVAL_MILLIS = 250;
  private static final long PERMIT_HOLD_MILLIS = 5;

  /** The weight of an exclusive holder, and the maximum total weight of a key's holders. */
  private static final int MAX_WEIGHT = 1 << 16;

  private final Workload workload;
  private final LockClient probeClient;
  private final Map<String, AtomicInteger> heldWeightByKey = new ConcurrentHashMap<>();
  private final AtomicBoolean probeDue = new AtomicBoolean(true);
  private final ScheduledExecutorService scheduler =
      Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
  private volatile long holdPermitUntilNanos = System.nanoTime();

  @SuppressWarnings("FutureReturnValueIgnored") // The task only sets two fields.
  ExclusionChecker(Workload workload, LockClient probeClient) {
    this.workload = workload;
    this.probeClient = probeClient;
    scheduler.scheduleWithFixedDelay(
        () -> {
          probeDue.set(true);
          holdPermitUntilNanos = System.nanoTime() + MILLISECONDS.toNanos(PERMIT_HOLD_MILLIS);
        },
        0,
        CHECK_INTERVAL_MILLIS,
        MILLISECONDS);
  }

  /** Adds the checks to {@code criticalSection}, which must run under a lock on {@code keys}. */
  Runnable wrapWithChecks(LockKind kind, List<String> keys, Runnable criticalSection) {
    String key = keys.getLast();
    if (!workload.hasSharedKeys()) {
      return () -> {
        if (probeDue.get() && probeDue.getAndSet(false)) {
          requireHeld(key);
        }
        criticalSection.run();
      };
    }
    AtomicInteger heldWeight = heldWeightByKey.computeIfAbsent(key, unused -> new AtomicInteger());
    int weight =
        switch (kind) {
          case EXCLUSIVE, FAIR, WRITE -> MAX_WEIGHT;
          case SEMAPHORE -> MAX_WEIGHT / LockClient.PERMIT_COUNT;
          case READ -> 1;
        };
    return () -> {
      if (heldWeight.addAndGet(weight) > MAX_WEIGHT) {
        throw new IllegalStateException(
            "Mutual exclusion was violated: key \"" + key + "\" has too many holders.");
      }
      criticalSection.run();
      while (kind == LockKind.SEMAPHORE && holdPermitUntilNanos - System.nanoTime() > 0) {
        LockSupport.parkNanos(holdPermitUntilNanos - System.nanoTime());
      }
      heldWeight.addAndGet(-weight);
    };
  }

  /**
   * Throws if the probe client can acquire {@code key}. The probe runs on another thread, because
   * the holder may be on an I/O thread, where libraries reject blocking calls.
   */
  void requireHeld(String key) {
    if (CompletableFuture.supplyAsync(() -> probeClient.isFree(key), scheduler).join()) {
      throw new IllegalStateException(
          "Mutual exclusion was violated: a second client acquired held key \"" + key + "\".");
    }
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
  }
}
