package dev.latchkey.faults;

import static java.time.Duration.ofMillis;

import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The locking patterns under test. Each runs on its own threads in every worker, and uses a range
 * of key indexes.
 */
enum Workload {
  CONTENDED(0, 2),
  ASYNC(0, 2),
  FIXED_LEASE(2, 2),
  FAIR(2, 2),
  READ(4, 2),
  WRITE(4, 2),
  PERMIT(6, 1),
  MULTI_KEY(7, 4),
  HOLD_AT_LEAST(11, 1),
  /** A scheduled job, whose {@code holdAtLeast} period spans a recovery. */
  JOB(12, 3),
  /** Holds for seconds, so that every fault overlaps a holder and a renewal. */
  LONG_HOLD(15, 2),
  UNCONTENDED(Workload.CONTENDED_KEY_COUNT, 200),
  /**
   * Acquires all private keys of a worker in one request. A grant proves that the worker can reach
   * every shard.
   */
  PROBE(Workload.CONTENDED_KEY_COUNT + 200, Worker.WORKER_COUNT * Workload.PROBE_KEYS_PER_WORKER);

  /** Key indexes below this value are contended. */
  static final int CONTENDED_KEY_COUNT = 17;

  static final Duration JOB_HOLD_AT_LEAST = Duration.ofSeconds(4);
  static final int PERMITS = 2;
  static final int PROBE_KEYS_PER_WORKER = 12;
  static final int KEY_COUNT = PROBE.firstKeyIndex + PROBE.keyCount;

  private final int firstKeyIndex;
  private final int keyCount;

  Workload(int firstKeyIndex, int keyCount) {
    this.firstKeyIndex = firstKeyIndex;
    this.keyCount = keyCount;
  }

  static String formatKey(int keyIndex) {
    return "key:" + keyIndex;
  }

  int[] chooseKeyIndexes(int workerIndex, Random random) {
    return this == PROBE
        ? IntStream.range(0, PROBE_KEYS_PER_WORKER)
            .map(i -> firstKeyIndex + workerIndex * PROBE_KEYS_PER_WORKER + i)
            .toArray()
        : random
            .ints(firstKeyIndex, firstKeyIndex + keyCount)
            .distinct()
            .limit(this == MULTI_KEY ? 2 : 1)
            .toArray();
  }

  boolean isExclusive() {
    return this != READ && this != PERMIT;
  }

  LockRequest createRequest(int[] keyIndexes) {
    LockRequest baseRequest =
        LockRequest.of(Arrays.stream(keyIndexes).mapToObj(Workload::formatKey).toList())
            .waitFor(ofMillis(this == PROBE ? 0 : 1_000));
    return switch (this) {
      case FIXED_LEASE -> baseRequest.lease(ofMillis(300)).renew(false);
      case FAIR -> baseRequest.fair();
      case READ -> baseRequest.shared();
      case PERMIT -> baseRequest.permits(PERMITS);
      case HOLD_AT_LEAST -> baseRequest.holdAtLeast(ofMillis(20));
      case JOB -> baseRequest.holdAtLeast(JOB_HOLD_AT_LEAST);
      default -> baseRequest;
    };
  }

  /** Returns how long to hold the lock. {@code FIXED_LEASE} sometimes exceeds its lease. */
  long chooseHoldNanos(Random random, Duration lease) {
    return switch (this) {
      case LONG_HOLD -> random.nextLong(lease.toNanos() * 3 / 2);
      case FIXED_LEASE -> random.nextInt(200) == 0 ? ofMillis(400).toNanos() : 0;
      case READ, PERMIT -> random.nextLong(ofMillis(2).toNanos());
      default -> 0;
    };
  }
}
