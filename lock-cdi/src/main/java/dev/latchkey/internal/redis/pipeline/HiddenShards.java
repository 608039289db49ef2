package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The shards behind an endpoint that enforces hash slots. Only one has the watched metadata, so
 * each call that grants or renews on another also identifies its server. An ID that the watched
 * metadata lacks starts a recovery, since the shard may have restarted or failed over. Thread-safe.
 */
final class HiddenShards {
  private final OperationFactory operations;
  private final int watchedSlot;
  private final Set<String> recordedIds = ConcurrentHashMap.newKeySet();
  private final Set<String> pendingIds = ConcurrentHashMap.newKeySet();

  HiddenShards(OperationFactory operations, int watchedSlot) {
    this.operations = operations;
    this.watchedSlot = watchedSlot;
  }

  ScriptOperation<String> createIdQuery(int slot) {
    return operations.createShardIdQuery(slot);
  }

  /**
   * Returns whether {@code shardId} is recorded. If not, it passes a request for that to {@code
   * sender}.
   */
  @SuppressWarnings(
      "FutureReturnValueIgnored") // After a failure, the next call repeats the request.
  boolean ensureRecorded(String shardId, Consumer<ScriptOperation<?>> sender) {
    if (shardId.isEmpty() || recordedIds.contains(shardId)) {
      return true;
    }
    if (pendingIds.add(shardId)) {
      ScriptOperation<Boolean> operation = operations.createShardRecord(watchedSlot, shardId);
      operation
          .getResult()
          .whenComplete(
              (unused, thrown) -> {
                if (thrown == null) {
                  recordedIds.add(shardId);
                }
                pendingIds.remove(shardId);
              });
      sender.accept(operation);
    }
    return false;
  }
}
