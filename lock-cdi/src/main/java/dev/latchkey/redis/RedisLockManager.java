package dev.latchkey.redis;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.bootstrap.LockEngineFactory;
import dev.latchkey.internal.bootstrap.ManagedEngine;
import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertyNameValidator;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import dev.latchkey.internal.scope.DefaultLockManager;
import dev.latchkey.internal.scope.ScopeStack;
import dev.latchkey.internal.scope.TransactionAdapter;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** A {@link LockManager} for code outside a container. Open one, share it, and close it at exit. */
public final class RedisLockManager implements LockManager, AutoCloseable {
  private final ManagedEngine managedEngine;
  private final LockManager delegate;

  private RedisLockManager(ManagedEngine managedEngine) {
    this.managedEngine = managedEngine;
    this.delegate =
        new DefaultLockManager(
            managedEngine.engine(),
            new ScopeStack(TransactionAdapter.NONE),
            RuntimeAdapter.detect().getEventLoopDetector());
  }

  /**
   * Opens a manager, which connects in the background.
   *
   * @param settings the {@code lock.*} properties, such as {@code lock.redis.address}
   * @throws IllegalArgumentException with a line for each invalid property
   */
  public static RedisLockManager open(Map<String, String> settings) {
    PropertySource source = PropertySource.of(settings);
    PropertyNameValidator.validateNames(source);
    ManagedEngine managedEngine =
        LockEngineFactory.createEngine(ManagerConfig.readFrom(source, ""));
    managedEngine.engine().connect();
    return new RedisLockManager(managedEngine);
  }

  @Override
  public LockHandle acquire(LockRequest request) {
    return delegate.acquire(request);
  }

  @Override
  public Optional<LockHandle> tryAcquire(LockRequest request) {
    return delegate.tryAcquire(request);
  }

  @Override
  public CompletionStage<LockHandle> acquireAsync(LockRequest request) {
    return delegate.acquireAsync(request);
  }

  @Override
  public <T extends @Nullable Object, E extends Exception> T call(
      LockRequest request, HandleCall<T, E> body) throws E {
    return delegate.<T, E>call(request, body);
  }

  @Override
  public Lock asLock(String key) {
    return delegate.asLock(key);
  }

  /** Fails all waiters, waits up to {@code lock.shutdown-timeout} for holders, and disconnects. */
  @Override
  public void close() {
    managedEngine.engine().close();
  }

  ManagedEngine getManagedEngine() {
    return managedEngine;
  }
}
