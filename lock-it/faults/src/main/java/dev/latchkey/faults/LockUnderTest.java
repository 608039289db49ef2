package dev.latchkey.faults;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lock implementations that {@code --lock} selects. */
enum LockUnderTest {
  LATCHKEY,
  /** Latchkey without the restart grace and without replica acknowledgement. */
  UNSAFE,
  /**
   * Latchkey with a separate in-memory store per worker, to prove that the checker detects
   * violations.
   */
  BROKEN,
  RLOCK,
  RFENCEDLOCK;

  /** One worker's client of the lock implementation. */
  interface LockClient {
    /** Returns null if a key is busy or the store is unavailable. */
    @Nullable HeldLock tryAcquire(Workload workload, int[] keyIndexes);

    /** Shuts the client down cleanly. */
    void close();
  }

  /** An acquired lock. */
  interface HeldLock {
    /** Returns the fencing token, or 0 if the implementation has none. */
    long getToken(int keyIndex);

    boolean isHeld();

    void release();
  }

  boolean isRedisson() {
    return this == RLOCK || this == RFENCEDLOCK;
  }

  List<Workload> getWorkloads(boolean isQuorum) {
    return isRedisson()
        ? List.of(Workload.CONTENDED, Workload.LONG_HOLD, Workload.UNCONTENDED, Workload.PROBE)
        : Arrays.stream(Workload.values())
            .filter(
                workload -> !isQuorum || (workload != Workload.FAIR && workload != Workload.PERMIT))
            .toList();
  }

  LockClient openClient(Map<String, String> settings, Duration lease) {
    return switch (this) {
      case LATCHKEY -> new LatchkeyLockClient(settings);
      case UNSAFE -> {
        Map<String, String> unsafeSettings = new HashMap<>(settings);
        unsafeSettings.putAll(Map.of("lock.redis.restart-grace", "0", "lock.redis.replicas", "0"));
        yield new LatchkeyLockClient(unsafeSettings);
      }
      case BROKEN -> new LatchkeyLockClient(Map.of("lock.store", "memory"));
      case RLOCK, RFENCEDLOCK -> new RedissonLockClient(settings, lease, this == RFENCEDLOCK);
    };
  }
}
