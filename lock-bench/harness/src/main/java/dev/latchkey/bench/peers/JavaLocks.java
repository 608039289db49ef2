package dev.latchkey.bench.peers;

import dev.latchkey.bench.load.LockClient.LockExecutor;
import java.util.concurrent.locks.Lock;

/** Shared by the clients of libraries that implement {@link Lock}. */
final class JavaLocks {
  private JavaLocks() {}

  static LockExecutor createExecutor(Lock lock) {
    return criticalSection -> {
      lock.lock();
      try {
        criticalSection.run();
      } finally {
        lock.unlock();
      }
    };
  }

  static boolean isFree(Lock lock) {
    boolean acquired = lock.tryLock();
    if (acquired) {
      lock.unlock();
    }
    return acquired;
  }
}
