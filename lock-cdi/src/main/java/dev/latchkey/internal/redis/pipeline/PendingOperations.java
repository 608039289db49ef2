package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.redis.protocol.Priority;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Unsent operations, by {@link Priority}. Any thread may add; only one at a time may poll. */
final class PendingOperations {
  /**
   * Background operations may always fill one in this many entries of a batch. A waiter cannot act
   * on a wake-up while its poll is pending, so new requests must not delay polls indefinitely.
   */
  private static final int BACKGROUND_SHARE_DIVISOR = 8;

  private final List<Queue<ScriptOperation<?>>> queuesByPriority =
      Stream.<Queue<ScriptOperation<?>>>generate(ConcurrentLinkedQueue::new)
          .limit(Priority.values().length)
          .toList();

  /** Incremented after an add, so it never exceeds the queues' total size. */
  private final AtomicInteger pendingCount = new AtomicInteger();

  /** Returns the number of pending operations, including {@code operation}. */
  @SuppressWarnings("EnumOrdinal") // The queues are created in the order of the constants.
  int addOperation(ScriptOperation<?> operation) {
    queuesByPriority.get(operation.getPriority().ordinal()).add(operation);
    return pendingCount.incrementAndGet();
  }

  int getCount() {
    return pendingCount.get();
  }

  /** Removes up to {@code maxCount} operations, in the order of their priority. */
  List<ScriptOperation<?>> pollOperations(int maxCount) {
    int count = Math.min(pendingCount.get(), maxCount);
    pendingCount.addAndGet(-count);
    List<ScriptOperation<?>> operations = new ArrayList<>(count);
    int backgroundIndex = queuesByPriority.size() - 1;
    int reservedCount =
        queuesByPriority.get(backgroundIndex).isEmpty() ? 0 : count / BACKGROUND_SHARE_DIVISOR;
    while (operations.size() < count) {
      for (int index = 0; index <= backgroundIndex; index++) {
        Queue<ScriptOperation<?>> queue = queuesByPriority.get(index);
        int limit = index == backgroundIndex ? count : count - reservedCount;
        while (operations.size() < limit && !queue.isEmpty()) {
          operations.add(queue.remove());
        }
      }
      reservedCount = 0;
    }
    return operations;
  }
}
