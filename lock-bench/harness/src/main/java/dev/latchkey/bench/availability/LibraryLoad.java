package dev.latchkey.bench.availability;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.redis.transport.HashSlots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The open-loop load of one library, with its held locks and readiness checks. */
final class LibraryLoad implements AutoCloseable {
  static final int HELD_LOCK_COUNT = 12;

  private static final int NODE_COUNT = 2;
  private static final int CALLS_PER_SECOND = 30;
  private static final int PROBES_PER_SECOND = 10;

  private final List<LockNode> nodes = new ArrayList<>();
  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
  private final ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor();
  private final GrantTimeline timeline = new GrantTimeline();
  private final AtomicInteger defaultWaitFailureCount = new AtomicInteger();
  private final AtomicInteger zeroWaitFailureCount = new AtomicInteger();
  private final AtomicInteger unreadyProbeCount = new AtomicInteger();
  private final Set<Integer> lostLockIndexes = ConcurrentHashMap.newKeySet();
  private final Set<String> reportedFailureTypes = ConcurrentHashMap.newKeySet();
  private final String libraryName;
  private final IntPredicate isAffectedSlot;

  /**
   * @param isAffectedSlot selects the hash slots whose grants the timeline records
   */
  LibraryLoad(String libraryName, IntPredicate isAffectedSlot) {
    this.libraryName = libraryName;
    this.isAffectedSlot = isAffectedSlot;
  }

  /** Connects the nodes, acquires the held locks, and starts the calls. */
  void startLoad(Supplier<LockNode> nodeFactory) {
    IntStream.range(0, NODE_COUNT).forEach(index -> nodes.add(nodeFactory.get()));
    for (int index = 0; index < HELD_LOCK_COUNT; index++) {
      getNode(index).acquireHeldLock(formatKey("held", index));
    }
    scheduleTask(
        CALLS_PER_SECOND, index -> runCall(index, LockNode.DEFAULT_WAIT, defaultWaitFailureCount));
    scheduleTask(CALLS_PER_SECOND, index -> runCall(index, Duration.ZERO, zeroWaitFailureCount));
    scheduleTask(PROBES_PER_SECOND, index -> probeHeldLock(index % HELD_LOCK_COUNT));
    scheduleTask(PROBES_PER_SECOND, this::probeReadiness);
  }

  /** Discards the failures of the warm-up, in which the nodes may still be connecting. */
  void resetCounters() {
    List.of(defaultWaitFailureCount, zeroWaitFailureCount, unreadyProbeCount)
        .forEach(counter -> counter.set(0));
  }

  /** Returns whether the last 3 s had no gap of 1 s. */
  boolean isGranting() {
    long nowNanos = System.nanoTime();
    return timeline.computeLongestGapSeconds(nowNanos - SECONDS.toNanos(3), nowNanos) < 1;
  }

  /**
   * Stops the load, waits for the calls in progress, and verifies the held locks. Call on the
   * thread that started the load.
   */
  LibraryResult collectResult(long startNanos, long promotionNanos) {
    long endNanos = System.nanoTime();
    boolean recovered = isGranting();
    scheduler.close();
    callers.close();
    for (int index = 0; index < HELD_LOCK_COUNT; index++) {
      if (!recovered || !verifyHeldLock(index)) {
        lostLockIndexes.add(index);
      }
    }
    return new LibraryResult(
        recovered
            ? timeline.computeLongestGapSeconds(startNanos, endNanos)
            : Double.POSITIVE_INFINITY,
        recovered
            ? timeline.computeLongestGapSeconds(promotionNanos, endNanos)
            : Double.POSITIVE_INFINITY,
        defaultWaitFailureCount.get(),
        zeroWaitFailureCount.get(),
        lostLockIndexes.size(),
        (double) unreadyProbeCount.get() / PROBES_PER_SECOND);
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
    callers.shutdownNow();
    nodes.forEach(LockNode::close);
  }

  /** Runs {@code task} at a fixed rate with increasing indexes, each time on a new thread. */
  private void scheduleTask(int ratePerSecond, IntConsumer task) {
    AtomicInteger nextIndex = new AtomicInteger();
    var unused =
        scheduler.scheduleAtFixedRate(
            () -> callers.execute(() -> task.accept(nextIndex.getAndIncrement())),
            0,
            SECONDS.toNanos(1) / ratePerSecond,
            NANOSECONDS);
  }

  private void runCall(int index, Duration waitTimeout, AtomicInteger failureCount) {
    String key = formatKey("wait-" + waitTimeout.toSeconds(), index);
    Runnable onGrant =
        () -> {
          if (isAffectedSlot.test(HashSlots.getSlot(key))) {
            timeline.recordGrant(System.nanoTime());
          }
        };
    try {
      if (!getNode(index).tryRun(key, waitTimeout, onGrant)) {
        failureCount.incrementAndGet();
        reportFailure("busy " + waitTimeout, key + " was reported as busy.");
      }
    } catch (InterruptedException | RuntimeException e) {
      failureCount.incrementAndGet();
      reportFailure(e.getClass() + " " + waitTimeout, key + " failed: " + e);
    }
  }

  /** Requests a held key from another node, and returns whether it was busy. */
  private boolean probeHeldLock(int index) {
    try {
      return !getNode(index + 1)
          .tryRun(formatKey("held", index), Duration.ZERO, () -> recordSecondHolder(index));
    } catch (InterruptedException | RuntimeException unavailable) {
      return false;
    }
  }

  private void recordSecondHolder(int index) {
    lostLockIndexes.add(index);
    reportFailure("second holder", formatKey("held", index) + " was granted to a second node.");
  }

  private boolean verifyHeldLock(int index) {
    String key = formatKey("held", index);
    try {
      return getNode(index).isStillHeld(key) && probeHeldLock(index);
    } catch (RuntimeException e) {
      reportFailure("verification", key + " could not be verified: " + e);
      return false;
    }
  }

  private void probeReadiness(int index) {
    if (!getNode(index).isReady()) {
      unreadyProbeCount.incrementAndGet();
    }
  }

  /** Prints the first {@code message} of each {@code failureType}. */
  private void reportFailure(String failureType, String message) {
    if (reportedFailureTypes.add(failureType)) {
      System.err.printf("  %.300s%n", message);
    }
  }

  private LockNode getNode(int index) {
    return nodes.get(index % NODE_COUNT);
  }

  /** The hash tag gives both libraries the same slots, regardless of their key prefixes. */
  private String formatKey(String purpose, int index) {
    return libraryName + ":" + purpose + ":{" + index + "}";
  }
}
