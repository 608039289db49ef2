package dev.latchkey.bench.forked;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.bench.load.LatchkeyClient;
import dev.latchkey.bench.load.LoadGenerator;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.peers.RedisEndpoint;
import dev.latchkey.redis.RedisLockManager;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/**
 * Holds 100,000 locks under load for 1.2 times the default lease, and measures the heap per lock
 * and the number of lost locks.
 */
public final class HeldLocksBenchmark {
  private static final int LOCK_COUNT = 100_000;
  private static final int BATCH_SIZE = 1_000;
  private static final String KEY_PREFIX = "held:";
  private static final String REDIS_KEY_PREFIX = "lock:" + KEY_PREFIX;

  private HeldLocksBenchmark() {}

  /** The only argument is a {@link TrialConfig} as JSON. */
  public static void main(String[] arguments) {
    MeasurementLoop.serveRequests(arguments[0], config -> () -> measureHeldLocks(config));
  }

  /** Acquires {@code lockCount} locks on distinct keys. */
  static List<LockHandle> acquireLocks(LockManager lockManager, int lockCount) {
    List<LockHandle> handles = new ArrayList<>(lockCount);
    while (handles.size() < lockCount) {
      List<CompletableFuture<LockHandle>> batch =
          IntStream.range(handles.size(), Math.min(lockCount, handles.size() + BATCH_SIZE))
              .mapToObj(
                  i ->
                      lockManager
                          .acquireAsync(LockRequest.of(KEY_PREFIX + i))
                          .toCompletableFuture())
              .toList();
      batch.forEach(future -> handles.add(future.join()));
    }
    return handles;
  }

  private static Sample measureHeldLocks(TrialConfig config) throws InterruptedException {
    RedisEndpoint endpoint = config.endpoint();
    LockManager lockManager = RedisLockManager.open(endpoint.getLockProperties());
    LoadGenerator generator =
        new LoadGenerator(
            config.workload(),
            new LatchkeyClient(lockManager),
            new LatchkeyClient(RedisLockManager.open(endpoint.getLockProperties())));
    try (Jedis redis = RedisCounters.openConnection(endpoint.ports().getFirst())) {
      generator.startCallers();
      generator.runUnmeasured(1);
      LockHandle leaseProbe = acquireLocks(lockManager, 1).getFirst();
      double leaseSeconds = redis.pttl(REDIS_KEY_PREFIX + 0) / 1e3;
      leaseProbe.close();
      long baselineHeapBytes = measureLiveHeapBytes();
      List<LockHandle> handles = acquireLocks(lockManager, LOCK_COUNT);
      Sample sample =
          generator.measureCycles(1.2 * leaseSeconds, List.of(new RedisCounters(endpoint)));
      double heapBytesPerLock = (double) (measureLiveHeapBytes() - baselineHeapBytes) / LOCK_COUNT;
      long lostCount = countLostLocks(handles, redis.keys(REDIS_KEY_PREFIX + "*"));
      return sample
          .withMetric(Metric.HEAP_BYTES_PER_LOCK, heapBytesPerLock)
          .withMetric(Metric.LOST_LOCKS, (double) lostCount);
    }
  }

  /** Counts the locks whose handle is not held, or whose key is not in {@code redisKeys}. */
  private static long countLostLocks(List<LockHandle> handles, Set<String> redisKeys) {
    return IntStream.range(0, handles.size())
        .filter(i -> !handles.get(i).isHeld() || !redisKeys.contains(REDIS_KEY_PREFIX + i))
        .count();
  }

  private static long measureLiveHeapBytes() {
    System.gc();
    // The usage at the end of the collection, which excludes what the callers have allocated since.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
