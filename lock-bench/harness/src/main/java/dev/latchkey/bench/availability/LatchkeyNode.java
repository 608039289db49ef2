package dev.latchkey.bench.availability;

import static java.util.Objects.requireNonNull;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.redis.AdminAccessor;
import dev.latchkey.redis.RedisLockManager;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Latchkey manager with default settings, except that it skips the recovery of a new Redis. */
final class LatchkeyNode implements LockNode {
  private record HeldLock(LockHandle handle, long token, List<String> holderNames) {}

  private final RedisLockManager manager;
  private final LockAdmin admin;
  private final Map<String, HeldLock> heldLocks = new HashMap<>();

  LatchkeyNode(Map<String, String> connectionSettings) {
    Map<String, String> settings = new HashMap<>(connectionSettings);
    settings.put("lock.redis.trust-empty-store", "true");
    manager = RedisLockManager.open(settings);
    admin = AdminAccessor.getAdmin(manager);
  }

  @Override
  public boolean tryRun(String key, Duration waitTimeout, Runnable onGrant) {
    LockRequest request = LockRequest.of(key);
    Optional<LockHandle> handle =
        manager.tryAcquire(
            waitTimeout.equals(DEFAULT_WAIT) ? request : request.waitFor(waitTimeout));
    if (handle.isPresent()) {
      onGrant.run();
      handle.get().close();
    }
    return handle.isPresent();
  }

  @Override
  public void acquireHeldLock(String key) {
    LockHandle handle = manager.acquire(LockRequest.of(key));
    heldLocks.put(key, new HeldLock(handle, handle.token(), readHolderNames(key)));
  }

  /** Also requires the handle's original fencing token, and the original holder in Redis. */
  @Override
  public boolean isStillHeld(String key) {
    HeldLock lock = requireNonNull(heldLocks.get(key));
    return lock.handle().isHeld()
        && lock.handle().token() == lock.token()
        && readHolderNames(key).equals(lock.holderNames());
  }

  /** Applies the condition of the readiness check, which itself requires a container. */
  @Override
  public boolean isReady() {
    return admin.startHealthCheck().get().estimatedWaitNanos() <= DEFAULT_WAIT.toNanos();
  }

  @Override
  public void close() {
    heldLocks.values().forEach(lock -> lock.handle().close());
    manager.close();
  }

  private List<String> readHolderNames(String key) {
    try {
      return admin.findLock(key, 2).stream()
          .flatMap(snapshot -> snapshot.holders().stream())
          .map(LockSnapshot.Holder::name)
          .toList();
    } catch (StoreException e) {
      throw new IllegalStateException("Cannot read the holders of " + key + ".", e);
    }
  }
}
