package dev.latchkey.redis;

import dev.latchkey.internal.store.LockAdmin;
import org.jspecify.annotations.NullMarked;

/** Exposes a manager's package-private admin interface to the benchmarks. */
@NullMarked
public final class AdminAccessor {
  private AdminAccessor() {}

  /** Returns the interface behind the readiness check and the admin resource. */
  public static LockAdmin getAdmin(RedisLockManager manager) {
    return manager.getManagedEngine().admin();
  }
}
