package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.StoreException;

/** A reason why a key cannot be acquired, which can fail any waiter of that key. */
interface FailureFactory {
  AcquireResult.Failed<HeldLock> createFailure(String key, long waitedNanos);

  static FailureFactory of(StoreException exception) {
    return (key, waitedNanos) -> AcquireResult.storeFailure(key, waitedNanos, exception);
  }
}
