package dev.latchkey.bench.load;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** One client of a lock library. Unless stated otherwise, acquisition has no timeout. */
public interface LockClient {
  /** The lease of a {@linkplain #acquireBackgroundLock background lock}: one renewal per second. */
  Duration BACKGROUND_LEASE = Duration.ofSeconds(3);

  /** The number of permits of a {@link LockKind#SEMAPHORE}. */
  int PERMIT_COUNT = 8;

  /** Acquires a lock, runs a critical section, and releases the lock. */
  @FunctionalInterface
  interface LockExecutor {
    void executeWithLock(Runnable criticalSection) throws InterruptedException;
  }

  /** A non-blocking {@link LockExecutor}. The returned stage completes after the release. */
  @FunctionalInterface
  interface AsyncLockExecutor {
    CompletionStage<?> executeWithLock(Runnable criticalSection);
  }

  LockExecutor createExecutor(LockKind kind, List<String> keys);

  /** Tries once to acquire {@code key} exclusively, and releases it on success. */
  boolean isFree(String key);

  default AsyncLockExecutor createAsyncExecutor(String key) {
    throw new UnsupportedOperationException(getClass().getName() + " has no asynchronous lock.");
  }

  /** Acquires a lock on {@code key} that is renewed until the process exits. */
  default void acquireBackgroundLock(String key) {
    throw new UnsupportedOperationException(getClass().getName() + " does not renew leases.");
  }
}
