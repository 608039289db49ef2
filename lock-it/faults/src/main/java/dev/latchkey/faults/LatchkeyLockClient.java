package dev.latchkey.faults;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.faults.LockUnderTest.HeldLock;
import dev.latchkey.redis.RedisLockManager;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One Latchkey lock manager. It prints each new reason for which a probe fails. */
final class LatchkeyLockClient implements LockUnderTest.LockClient {
  private final RedisLockManager manager;
  private final AtomicReference<String> lastReason = new AtomicReference<>("");

  LatchkeyLockClient(Map<String, String> settings) {
    manager = RedisLockManager.open(settings);
  }

  @Override
  public @Nullable HeldLock tryAcquire(Workload workload, int[] keyIndexes) {
    try {
      LockRequest request = workload.createRequest(keyIndexes);
      return wrapHandle(
          workload == Workload.ASYNC
              ? manager.acquireAsync(request).toCompletableFuture().join()
              : manager.acquire(request));
    } catch (LockException | CompletionException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      if (cause instanceof LockBusyException || cause instanceof LockUnavailableException) {
        String reason =
            String.valueOf(cause.getMessage()).replaceAll("^.*?ms: |\\d+ms| since \\S+Z", "");
        if (workload == Workload.PROBE && !reason.equals(lastReason.getAndSet(reason))) {
          System.out.printf(
              "%s%.3f %s%n", Worker.ACQUIRE_FAILED_PREFIX, System.nanoTime() / 1e9, reason);
        }
        return null;
      }
      throw e;
    }
  }

  @Override
  public void close() {
    manager.close();
  }

  private static HeldLock wrapHandle(LockHandle handle) {
    return new HeldLock() {
      @Override
      public long getToken(int keyIndex) {
        return handle.token(Workload.formatKey(keyIndex));
      }

      @Override
      public boolean isHeld() {
        return handle.isHeld();
      }

      @Override
      public void release() {
        handle.close();
      }
    };
  }
}
