package dev.latchkey.bench.load;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Adapts Latchkey's {@link LockManager} to {@link LockClient}. */
public final class LatchkeyClient implements LockClient {
  private final LockManager lockManager;
  private final UnaryOperator<LockRequest> timeoutPolicy;
  private final List<LockHandle> backgroundHandles = new ArrayList<>();

  public LatchkeyClient(LockManager lockManager) {
    this(lockManager, LockRequest::waitForever);
  }

  private LatchkeyClient(LockManager lockManager, UnaryOperator<LockRequest> timeoutPolicy) {
    this.lockManager = lockManager;
    this.timeoutPolicy = timeoutPolicy;
  }

  /** Returns a client whose calls time out after {@code lock.wait}. */
  public static LatchkeyClient createWithDefaultTimeout(LockManager lockManager) {
    return new LatchkeyClient(lockManager, UnaryOperator.identity());
  }

  @Override
  public LockExecutor createExecutor(LockKind kind, List<String> keys) {
    LockRequest exclusiveRequest = timeoutPolicy.apply(LockRequest.of(keys));
    LockRequest request =
        switch (kind) {
          case EXCLUSIVE, WRITE -> exclusiveRequest;
          case FAIR -> exclusiveRequest.fair();
          case READ -> exclusiveRequest.shared();
          case SEMAPHORE -> exclusiveRequest.permits(PERMIT_COUNT);
        };
    return criticalSection -> lockManager.run(request, criticalSection::run);
  }

  @Override
  public AsyncLockExecutor createAsyncExecutor(String key) {
    LockRequest request = timeoutPolicy.apply(LockRequest.of(key));
    return criticalSection ->
        lockManager
            .acquireAsync(request)
            .thenAccept(
                handle -> {
                  try (handle) {
                    criticalSection.run();
                  }
                });
  }

  @Override
  public boolean isFree(String key) {
    Optional<LockHandle> handle =
        lockManager.tryAcquire(LockRequest.of(key).waitFor(Duration.ZERO));
    handle.ifPresent(LockHandle::close);
    return handle.isPresent();
  }

  @Override
  public void acquireBackgroundLock(String key) {
    backgroundHandles.add(lockManager.acquire(LockRequest.of(key).lease(BACKGROUND_LEASE)));
  }
}
