package dev.latchkey.internal.cdi;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.io.Serializable;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The manager that {@code @LockResource} injects. It depends on its injection point, so it has no
 * client proxy and must itself be serializable for session passivation. Thread-safe.
 */
final class SerializableLockManager implements LockManager, Serializable {
  private static final long serialVersionUID = 1L;

  /** A client proxy, which is serializable. */
  private final LockService lockService;

  private final String managerName;
  private transient volatile @Nullable LockManager delegate;

  SerializableLockManager(LockService lockService, String managerName) {
    this.lockService = lockService;
    this.managerName = managerName;
    this.delegate = lockService.createManager(managerName);
  }

  @Override
  public LockHandle acquire(LockRequest request) {
    return getDelegate().acquire(request);
  }

  @Override
  public Optional<LockHandle> tryAcquire(LockRequest request) {
    return getDelegate().tryAcquire(request);
  }

  @Override
  public CompletionStage<LockHandle> acquireAsync(LockRequest request) {
    return getDelegate().acquireAsync(request);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(
      LockRequest request, HandleCall<T, E> body) throws E {
    return getDelegate().<T, E>call(request, body);
  }

  @Override
  public Lock asLock(String key) {
    return getDelegate().asLock(key);
  }

  private LockManager getDelegate() {
    LockManager manager = delegate;
    if (manager == null) {
      manager = lockService.createManager(managerName);
      delegate = manager;
    }
    return manager;
  }
}
