package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.LockStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** Delivers a store's wake-ups to the waiters that have sent it a request. Thread-safe. */
final class WakeUpRouter implements LongConsumer {
  private final Map<Long, Waiter> waitersByAttemptId = new ConcurrentHashMap<>();

  @Override
  public void accept(long attemptId) {
    Waiter waiter = waitersByAttemptId.get(attemptId);
    if (waiter != null) {
      waiter.wakeUp(Waiter.WakeUp.URGENT);
    } else if (attemptId == LockStore.ALL_ATTEMPTS) {
      waitersByAttemptId.values().forEach(each -> each.wakeUp(Waiter.WakeUp.ROUTINE));
    }
  }

  void addWaiter(Waiter waiter) {
    waitersByAttemptId.put(waiter.getAttempt().id(), waiter);
  }

  void removeWaiter(Waiter waiter) {
    waitersByAttemptId.remove(waiter.getAttempt().id());
  }

  boolean isEmpty() {
    return waitersByAttemptId.isEmpty();
  }
}
