package dev.latchkey.bench.app;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/**
 * Acquires the same lock through {@link Locked} and through {@link LockManager}. Both methods are
 * called through a client proxy, and both build the key on each call.
 */
@ApplicationScoped
public class OrderService {
  static final String KEY_PREFIX = "order:";

  @Inject LockManager lockManager;

  @Locked(key = KEY_PREFIX + "{userId}")
  public void runWithAnnotation(String userId, Runnable criticalSection) {
    criticalSection.run();
  }

  public void runWithLockManager(String userId, Runnable criticalSection) {
    lockManager.run(LockRequest.of(KEY_PREFIX + userId), criticalSection::run);
  }
}
