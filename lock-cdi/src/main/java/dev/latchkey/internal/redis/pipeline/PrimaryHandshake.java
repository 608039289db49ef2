package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisMode;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.protocol.OperationFactory;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The connect sequence of a {@link PrimarySession}: loads the script, selects the watched slot, and
 * inspects the server. One instance serves all sessions of a deployment. Thread-safe.
 */
final class PrimaryHandshake {
  private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

  /**
   * The inputs of a batch that only a handshake changes.
   *
   * @param hiddenShards null unless the server may be an endpoint for several
   */
  record Result(String scriptSha, ObservedMetadata metadata, @Nullable HiddenShards hiddenShards) {}

  private final RedisConfig config;
  private final KeyLayout layout;
  private final WatchedSlotRegistry watchedSlots;
  private final DuplicateServerDetector duplicateDetector;

  PrimaryHandshake(
      RedisConfig config,
      KeyLayout layout,
      WatchedSlotRegistry watchedSlots,
      DuplicateServerDetector duplicateDetector) {
    this.config = config;
    this.layout = layout;
    this.watchedSlots = watchedSlots;
    this.duplicateDetector = duplicateDetector;
  }

  CompletableFuture<?> runHandshake(PrimarySession session, PrimaryConnection connection) {
    Command slotQuery =
        isCluster()
            ? ServerCommands.createClusterNodes()
            : ServerCommands.createCrossSlotProbe(layout);
    return connection
        .sendPipeline(List.of(ServerCommands.createScriptLoad(), slotQuery))
        .thenCompose(
            replies -> {
              String scriptSha = ServerCommands.decodeScriptSha(replies.get(0));
              List<ObservedMetadata> selected = selectMetadata(replies.get(1));
              CompletableFuture<Boolean> inspections = DONE;
              for (ObservedMetadata metadata : selected) {
                Result candidate = createResult(scriptSha, metadata);
                inspections = inspections.thenCompose(unused -> inspectServer(session, candidate));
              }
              return inspections.thenRun(
                  () -> {
                    checkInspection(session);
                    List<ObservedMetadata> replaced = selected.subList(0, selected.size() - 1);
                    session.completeHandshake(
                        createResult(scriptSha, selected.getLast()), replaced);
                    watchedSlots.removeMetadata(replaced);
                  });
            })
        .thenCompose(
            unused ->
                session.isInfoDenied()
                    ? session.getReplicas().probeForReplica()
                    : CompletableFuture.completedFuture(null));
  }

  private Result createResult(String scriptSha, ObservedMetadata metadata) {
    boolean mayHideShards =
        config.isRecoveryEnabled()
            && !isCluster()
            && metadata.getSlot() != HashSlots.NONE
            && layout.getFixedSlot().isEmpty();
    return new Result(
        scriptSha,
        metadata,
        mayHideShards ? new HiddenShards(new OperationFactory(layout), metadata.getSlot()) : null);
  }

  /** Returns the metadata to inspect. The last element is the one to watch. */
  private List<ObservedMetadata> selectMetadata(Object slotReply) {
    if (!isCluster()) {
      return List.of(
          watchedSlots.selectForStandalone(ServerCommands.decodeEnforcesSlots(slotReply)));
    }
    List<ObservedMetadata> selected =
        watchedSlots.selectForCluster(ServerCommands.decodeOwnedSlots(slotReply));
    if (selected.isEmpty()) {
      throw new CompletionException(new TransportException(ErrorCode.PRIMARY_CHANGED));
    }
    return selected;
  }

  private static CompletableFuture<Boolean> inspectServer(
      PrimarySession session, Result candidate) {
    Batch inspection = session.createBatch(candidate, List.of());
    return inspection
        .sendPipeline()
        .thenApply(
            replies -> {
              if (replies.getFirst() instanceof TransportException error) {
                throw new CompletionException(error);
              }
              inspection.completeOperations(replies, ScriptOperation::fail);
              return true;
            });
  }

  private void checkInspection(PrimarySession session) {
    if (session.isInfoDenied()) {
      session.logMessage(
          Level.WARNING,
          session
              + " denies INFO, so its eviction policy is not checked, and every reconnect"
              + " starts a recovery.");
    } else {
      duplicateDetector.registerServer(config.servers().getFirst(), session.getIncarnation());
    }
    StoreException evictionFailure = session.checkEvictionPolicy();
    if (evictionFailure != null) {
      session.logMessage(Level.WARNING, evictionFailure.getReason());
    }
  }

  private boolean isCluster() {
    return config.mode() == RedisMode.CLUSTER;
  }
}
