package dev.latchkey.bench.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.LockException;
import dev.latchkey.bench.load.LockClient.LockExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The callers of a {@link StallScenario}, on virtual threads. A {@link LockException} counts as a
 * failed call; any other exception fails the measurement.
 */
final class StallCallers {
  private static final int STALL_START_TIMEOUT_SECONDS = 10;

  private final Workload workload;
  private final List<LockClient> clients;
  private final ExclusionChecker exclusionChecker;
  private final LongAdder grantCount = new LongAdder();
  private final LongAdder failedCallCount = new LongAdder();
  private final LongAdder activeCallCount = new LongAdder();
  private final CountDownLatch stallStarted;
  private final CompletableFuture<Void> stallEnded = new CompletableFuture<>();
  private volatile boolean stallRequested;

  StallCallers(Workload workload, List<LockClient> clients, ExclusionChecker exclusionChecker) {
    this.workload = workload;
    this.clients = clients;
    this.exclusionChecker = exclusionChecker;
    this.stallStarted =
        new CountDownLatch(workload.kind() == LockKind.SEMAPHORE ? LockClient.PERMIT_COUNT : 1);
  }

  /** Starts {@code callerCount} callers, each of which calls again as soon as its call ends. */
  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are not time-sliced.
  void startClosedLoop(CycleRunner runner, int callerCount) {
    for (CycleRunner.Cycle call : createCalls(callerCount)) {
      runner.startCaller(
          Thread.ofVirtual(),
          () -> {
            call.run();
            // A reader that is granted without blocking would otherwise keep its carrier thread.
            Thread.yield();
          });
    }
  }

  /** Starts calls at {@link Workload#arrivalsPerSecond}, regardless of completions. */
  void startOpenLoop(CycleRunner runner) {
    List<CycleRunner.Cycle> calls = createCalls(clients.size());
    long intervalNanos = SECONDS.toNanos(1) / workload.arrivalsPerSecond();
    long startNanos = System.nanoTime();
    LongAdder arrivalCount = new LongAdder();
    runner.startCaller(
        Thread.ofPlatform().daemon(),
        () -> {
          long index = arrivalCount.sum();
          arrivalCount.increment();
          LockSupport.parkNanos(startNanos + index * intervalNanos - System.nanoTime());
          runner.startSingleCycle(Thread.ofVirtual(), calls.get((int) (index % calls.size())));
        });
  }

  /**
   * Waits until a writer, the next holder or the holders of all permits block the key. Returns
   * false if they are not granted the lock within {@code STALL_START_TIMEOUT_SECONDS}.
   */
  boolean tryBeginStall(CycleRunner runner) throws InterruptedException {
    if (workload.kind() == LockKind.READ) {
      runner.startSingleCycle(
          Thread.ofPlatform().daemon(), createCall(0, LockKind.WRITE, this::blockHolder));
    } else {
      stallRequested = true;
    }
    return stallStarted.await(STALL_START_TIMEOUT_SECONDS, SECONDS);
  }

  void endStall() {
    stallRequested = false;
    stallEnded.complete(null);
  }

  long getGrantCount() {
    return grantCount.sum();
  }

  long getFailedCallCount() {
    return failedCallCount.sum();
  }

  /** Returns how many calls are waiting for the lock or holding it. */
  long getActiveCallCount() {
    return activeCallCount.sum();
  }

  private List<CycleRunner.Cycle> createCalls(int callerCount) {
    return IntStream.range(0, callerCount)
        .mapToObj(callerIndex -> createCall(callerIndex, workload.kind(), this::recordGrant))
        .toList();
  }

  private CycleRunner.Cycle createCall(int callerIndex, LockKind kind, Runnable criticalSection) {
    List<String> keys = workload.createKeySequence(callerIndex).getFirst();
    LockExecutor executor =
        clients.get(workload.getClientIndex(callerIndex)).createExecutor(kind, keys);
    Runnable checkedSection = exclusionChecker.wrapWithChecks(kind, keys, criticalSection);
    return () -> {
      activeCallCount.increment();
      try {
        executor.executeWithLock(checkedSection);
      } catch (LockException e) {
        failedCallCount.increment();
      } finally {
        activeCallCount.decrement();
      }
    };
  }

  private void recordGrant() {
    grantCount.increment();
    if (stallRequested) {
      blockHolder();
    }
  }

  private void blockHolder() {
    stallStarted.countDown();
    stallEnded.join();
  }
}
