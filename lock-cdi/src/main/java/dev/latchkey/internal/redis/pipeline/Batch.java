package dev.latchkey.internal.redis.pipeline;

import static java.util.Objects.requireNonNull;

import dev.latchkey.internal.redis.protocol.BatchCodec;
import dev.latchkey.internal.redis.protocol.BatchCodec.MetadataMode;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.protocol.ScriptReply;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.redis.protocol.Verb;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends operations as one pipeline. Used once, by one thread at a time.
 *
 * <p>There is one script call per slot. The watched slot's call is last, so it detects any data
 * loss or restart that preceded the others. One {@code WAIT} follows them all.
 */
final class Batch {
  /**
   * What was sent.
   *
   * @param acceptedRenewals whether the node had reclaimed, and could extend its leases
   * @param awaitedAcks the replica count of the {@code WAIT}; 0 if there is none
   */
  record Request(
      PrimaryConnection.SocketHandle socket,
      BatchCodec.ClientState state,
      boolean acceptedRenewals,
      boolean onlyReleasesOrReads,
      int awaitedAcks,
      long sentNanos) {}

  private final PrimarySession session;
  private final BatchCodec codec;
  private final PrimaryHandshake.Result handshake;
  private final ObservedMetadata metadata;
  private final List<ScriptOperation<?>> operations;
  private final LinkedHashMap<Integer, List<ScriptOperation<?>>> operationsBySlot =
      new LinkedHashMap<>();

  private final boolean onlyReleasesOrReads;

  private final int awaitedAcks;

  private volatile @Nullable Request request;

  Batch(
      PrimarySession session,
      BatchCodec codec,
      PrimaryHandshake.Result handshake,
      List<ScriptOperation<?>> operations) {
    this.session = session;
    this.codec = codec;
    this.handshake = handshake;
    this.metadata = handshake.metadata();
    this.operations = operations;
    int watchedSlot = metadata.getSlot();
    if (watchedSlot == HashSlots.NONE) {
      operationsBySlot.put(watchedSlot, operations);
    } else {
      for (ScriptOperation<?> operation : operations) {
        operationsBySlot
            .computeIfAbsent(operation.getSlot(), slot -> new ArrayList<>())
            .add(operation);
      }
      operationsBySlot.putLast(watchedSlot, operationsBySlot.getOrDefault(watchedSlot, List.of()));
    }
    this.onlyReleasesOrReads = areAllReleasesOrReads(operations);
    if (handshake.hiddenShards() != null) {
      appendShardIdQueries(handshake.hiddenShards());
    }
    this.awaitedAcks = onlyReleasesOrReads ? 0 : session.getRequiredAcks();
  }

  List<ScriptOperation<?>> getOperations() {
    return operations;
  }

  /** Completes with the replies for {@link #completeOperations}. */
  CompletableFuture<List<Object>> sendPipeline() {
    long sentNanos = session.nowNanos();
    return session
        .getConnection()
        .sendPipeline(awaitedAcks > 0, socket -> createCommands(socket, sentNanos));
  }

  /**
   * Completes, fails or resends each operation. A malformed reply causes an unchecked exception.
   *
   * @param resender receives an operation to resend, and its failure should it time out
   */
  void completeOperations(
      List<Object> replies, BiConsumer<ScriptOperation<?>, StoreException> resender) {
    int watchedIndex = operationsBySlot.size() - 1;
    ScriptReply watchedReply =
        BatchCodec.decodeReply(
            replies.get(watchedIndex),
            requireNonNull(operationsBySlot.get(metadata.getSlot())).size());
    BatchCompleter completer =
        new BatchCompleter(session, handshake, requireNonNull(request), resender);
    completer.checkWatchedCall(watchedReply, replies.getLast());
    int callIndex = 0;
    for (List<ScriptOperation<?>> slotOperations : operationsBySlot.values()) {
      completer.completeCall(
          slotOperations,
          callIndex == watchedIndex
              ? watchedReply
              : BatchCodec.decodeReply(replies.get(callIndex), slotOperations.size()));
      callIndex++;
    }
  }

  private static boolean areAllReleasesOrReads(List<ScriptOperation<?>> operations) {
    for (ScriptOperation<?> operation : operations) {
      if (operation.getEffect() != Verb.Effect.RELEASE_OR_READ) {
        return false;
      }
    }
    return true;
  }

  private void appendShardIdQueries(HiddenShards shards) {
    operationsBySlot.forEach(
        (slot, slotOperations) -> {
          if (slot != metadata.getSlot()
              && slotOperations.stream().anyMatch(ScriptOperation::dependsOnStoredHolders)) {
            slotOperations.add(shards.createIdQuery(slot));
          }
        });
  }

  private List<Command> createCommands(PrimaryConnection.SocketHandle socket, long sentNanos) {
    BatchCodec.ClientState state = session.createClientState(metadata, sentNanos);
    request =
        new Request(
            socket,
            state,
            metadata.getRegistration().acceptsRenewals(state.epoch()),
            onlyReleasesOrReads,
            awaitedAcks,
            sentNanos);
    MetadataMode watchedMode =
        operations.isEmpty() || session.needsInspection(socket)
            ? MetadataMode.INSPECT
            : onlyReleasesOrReads && operationsBySlot.size() == 1
                ? MetadataMode.OPTIONAL
                : MetadataMode.WATCH;

    List<Command> commands = new ArrayList<>(operationsBySlot.size() + 1);
    operationsBySlot.forEach(
        (slot, slotOperations) -> {
          MetadataMode mode = slot == metadata.getSlot() ? watchedMode : MetadataMode.UNWATCHED;
          commands.add(codec.encodeCall(handshake.scriptSha(), slot, mode, state, slotOperations));
        });
    if (awaitedAcks > 0) {
      commands.add(ServerCommands.createWait(awaitedAcks, session.getTimeoutNanos() / 2));
    }
    return commands;
  }
}
