package dev.latchkey.faults;

import static java.time.Duration.ofMillis;

import dev.latchkey.faults.GrantHistory.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** One lock client of a {@link Worker}, and the threads that increment counters under its locks. */
final class WorkerNode {
  private final GrantHistory history;
  private final int workerIndex;
  private final LockUnderTest.LockClient lockClient;
  private final Duration lease;
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean running = true;

  WorkerNode(
      GrantHistory history, int workerIndex, LockUnderTest.LockClient lockClient, Duration lease) {
    this.history = history;
    this.workerIndex = workerIndex;
    this.lockClient = lockClient;
    this.lease = lease;
  }

  void startWorkloads(List<Workload> workloads) {
    for (Workload workload : workloads) {
      for (int i = 0; i < (workload == Workload.UNCONTENDED ? 12 : 1); i++) {
        threads.add(Thread.ofPlatform().daemon().start(() -> runWorkload(workload)));
      }
    }
  }

  /** Waits for the workloads to end, and leaves the client open. */
  void stopWorkloads() throws InterruptedException {
    running = false;
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Closes the client while its last calls are in progress, as an application's shutdown does. */
  void closeClient() throws InterruptedException {
    running = false;
    threads.forEach(LockSupport::unpark);
    lockClient.close();
    stopWorkloads();
  }

  private void runWorkload(Workload workload) {
    Random random = new Random();
    while (running) {
      int[] keyIndexes = workload.chooseKeyIndexes(workerIndex, random);
      long requestStartNanos = System.nanoTime();
      LockUnderTest.HeldLock heldLock = lockClient.tryAcquire(workload, keyIndexes);
      if (heldLock != null) {
        history.recordSuccess(workerIndex, workload, requestStartNanos);
        if (workload != Workload.PROBE) {
          incrementCounters(
              workload,
              keyIndexes,
              heldLock,
              requestStartNanos,
              workload.chooseHoldNanos(random, lease));
        }
        heldLock.release();
      }
      if (heldLock == null || workload == Workload.PROBE) {
        LockSupport.parkNanos(ofMillis(25).toNanos());
      }
    }
  }

  private void incrementCounters(
      Workload workload,
      int[] keyIndexes,
      LockUnderTest.HeldLock heldLock,
      long requestStartNanos,
      long holdNanos) {
    long validFromNanos = System.nanoTime();
    int[] grantIds =
        Arrays.stream(keyIndexes)
            .map(
                keyIndex ->
                    history.addGrant(
                        keyIndex,
                        workload,
                        workerIndex,
                        heldLock.getToken(keyIndex),
                        validFromNanos))
            .toArray();
    int keyIndex = keyIndexes[0];
    int grantId = grantIds[0];
    if (!recordIfHeld(heldLock, grantIds)) {
      return;
    }
    long unfencedValue = history.getUnfencedCounter(keyIndex);
    boolean fencedReadSucceeded =
        workload.isExclusive()
            && heldLock.getToken(keyIndex) != 0
            && history.tryFencedRead(grantId);
    for (long remainingNanos = holdNanos / 2;
        remainingNanos > 0 && running;
        remainingNanos = validFromNanos + holdNanos / 2 - System.nanoTime()) {
      LockSupport.parkNanos(Math.min(remainingNanos, ofMillis(10).toNanos()));
      if (!recordIfHeld(heldLock, grantIds)) {
        return;
      }
    }
    if (workload.isExclusive()) {
      // The second half of holdNanos simulates the delay between the last isHeld() and the write.
      LockSupport.parkNanos(running ? holdNanos / 2 + 1 : 0);
      history.setUnfencedCounter(keyIndex, unfencedValue + 1);
      history.setField(grantId, Field.UNFENCED_WRITE, unfencedValue + 1);
      if (fencedReadSucceeded && history.tryFencedWrite(grantId)) {
        history.setField(
            grantId, Field.FENCED_WRITE, history.getField(grantId, Field.FENCED_READ) + 1);
      }
      if (recordIfHeld(heldLock, grantIds) && workload == Workload.JOB) {
        history.setField(grantId, Field.JOB_REQUEST_NANOS, requestStartNanos);
      }
    }
  }

  /**
   * Extends the recorded validity of {@code grantIds} if the lock is still held. The clock is read
   * first, so a pause can only shorten the recorded interval.
   */
  private boolean recordIfHeld(LockUnderTest.HeldLock heldLock, int[] grantIds) {
    long nowNanos = System.nanoTime();
    boolean isHeld = heldLock.isHeld();
    if (isHeld) {
      Arrays.stream(grantIds)
          .forEach(grantId -> history.setField(grantId, Field.VALID_UNTIL_NANOS, nowNanos));
    }
    return isHeld;
  }
}
