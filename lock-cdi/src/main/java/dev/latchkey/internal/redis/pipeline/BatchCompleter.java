package dev.latchkey.internal.redis.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.latchkey.internal.redis.protocol.BatchCodec;
import dev.latchkey.internal.redis.protocol.OperationStatus;
import dev.latchkey.internal.redis.protocol.ScriptOperation;
import dev.latchkey.internal.redis.protocol.ScriptReply;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.store.StoreException;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which replies of one {@link Batch} are valid, and completes, fails or resends their
 * operations. Used by one thread.
 */
final class BatchCompleter {
  /** Why a reply is not valid, and whether its operation should be resent. */
  private record Rejection(StoreException failure, boolean resend) {}

  private final PrimarySession session;
  private final RedisErrors errors;
  private final PrimaryHandshake.Result handshake;
  private final ObservedMetadata metadata;
  private final Batch.Request request;
  private final BiConsumer<ScriptOperation<?>, StoreException> resender;

  /** Applies to every operation that needs replicas to acknowledge it. */
  private @Nullable Rejection writeRejection;

  private @Nullable Rejection grantRejection;

  /**
   * Creates a completer that has checked nothing yet.
   *
   * @param resender receives an operation to resend, and its failure should it time out
   */
  BatchCompleter(
      PrimarySession session,
      PrimaryHandshake.Result handshake,
      Batch.Request request,
      BiConsumer<ScriptOperation<?>, StoreException> resender) {
    this.session = session;
    this.errors = session.getErrors();
    this.handshake = handshake;
    this.metadata = handshake.metadata();
    this.request = request;
    this.resender = resender;
  }

  /** Checks the watched slot's call and the {@code WAIT}. Call it before {@link #completeCall}. */
  void checkWatchedCall(ScriptReply reply, Object waitReply) {
    if (reply instanceof ScriptReply.Failed failed) {
      session.getGuard().markFailed();
      writeRejection = rejectForError(failed.error());
    } else if (reply instanceof ScriptReply.Executed executed && executed.getHeader() != null) {
      ScriptReply.Header header = executed.getHeader();
      session.recordHeader(header, metadata, request.socket(), request.sentNanos());
      if (!request.onlyReleasesOrReads()) {
        writeRejection = checkAcks(waitReply);
        grantRejection = checkGrants(header);
      }
    }
  }

  /** Handles the {@code operations} of one script call. */
  void completeCall(List<ScriptOperation<?>> operations, ScriptReply reply) {
    Rejection callRejection =
        writeRejection == null ? checkHiddenShard(operations, reply) : writeRejection;
    for (int i = 0; i < operations.size(); i++) {
      ScriptOperation<?> operation = operations.get(i);
      Rejection effectRejection =
          switch (operation.getEffect()) {
            case GRANT -> grantRejection == null ? callRejection : grantRejection;
            case CONFIRM -> callRejection == null ? checkEpoch() : callRejection;
            case RECOVER -> writeRejection;
            case RELEASE_OR_READ ->
                reply instanceof ScriptReply.Executed executed
                        && operation.isHolderMissing(executed, i)
                    ? checkMissingHolder(callRejection)
                    : null;
          };
      Rejection rejection =
          switch (reply) {
            case ScriptReply.Failed failed -> rejectForError(failed.error());
            case ScriptReply.Executed executed ->
                completeIfValid(operation, executed, i, effectRejection);
          };
      if (rejection != null && rejection.resend()) {
        resender.accept(operation, rejection.failure());
      } else if (rejection != null) {
        operation.fail(rejection.failure());
      }
    }
  }

  /** Completes the operation at {@code index} and returns null, or returns its rejection. */
  private @Nullable Rejection completeIfValid(
      ScriptOperation<?> operation,
      ScriptReply.Executed reply,
      int index,
      @Nullable Rejection effectRejection) {
    operation.markExecuted();
    OperationStatus status = reply.getStatus(index);
    if (status instanceof OperationStatus.PastDeadline) {
      // This client has not timed out, so its estimate of the server's clock was stale.
      return new Rejection(errors.createFailure(ErrorCode.TIMEOUT), true);
    } else if (status instanceof OperationStatus.Failed failed) {
      return rejectForError(failed.error());
    } else if (status instanceof OperationStatus.InGrace) {
      // Without a rejection, the recovery has ended since the request was sent.
      return requireNonNullElse(effectRejection, new Rejection(errors.createNotRegistered(), true));
    } else if (effectRejection != null) {
      // Left in the store, a grant would obstruct the reclaim of the key's holder.
      ScriptOperation<?> rollback = operation.createRollback(reply, index);
      if (rollback != null
          && effectRejection.failure().getKind() == StoreException.Kind.RECOVERING) {
        resender.accept(rollback, effectRejection.failure());
      }
      return effectRejection;
    }
    operation.complete(reply, index, metadata.getRegistration().getLimit());
    return null;
  }

  private @Nullable Rejection checkAcks(Object waitReply) {
    int requiredAcks = session.getRequiredAcks();
    if (requiredAcks == 0) {
      return null;
    } else if (request.awaitedAcks() < requiredAcks) {
      // This batch's header reported the first replica, so the batch had no WAIT.
      return new Rejection(errors.createUnacknowledged(0, requiredAcks), true);
    } else if (waitReply instanceof TransportException error) {
      return new Rejection(errors.createWaitFailure(error), false);
    }
    int ackCount = ServerCommands.decodeAckCount(waitReply);
    return ackCount < requiredAcks
        ? new Rejection(errors.createUnacknowledged(ackCount, requiredAcks), false)
        : null;
  }

  private @Nullable Rejection checkGrants(ScriptReply.Header header) {
    BatchCodec.ClientState state = request.state();
    NodeRegistration registration = metadata.getRegistration();
    StoreException evictionFailure = session.checkEvictionPolicy();
    StoreException heartbeatFailure = session.getHeartbeatTask().getLastFailure();
    if (evictionFailure != null) {
      return new Rejection(evictionFailure, false);
    } else if (heartbeatFailure != null && !registration.hasReported(header.epoch())) {
      // The recovery cannot end without this node's report, so this is the more useful reason.
      return new Rejection(
          heartbeatFailure.isRetryable()
              ? heartbeatFailure.withKind(StoreException.Kind.RECOVERING)
              : heartbeatFailure,
          false);
    } else if (header.graceEndMillis() > header.nowMillis()) {
      return new Rejection(
          errors.createInRecovery(
              header.graceEndMillis() - header.nowMillis(),
              metadata.getAvailability().isInFirstRecovery(session.nowNanos())),
          false);
    } else if (writeRejection != null
        || (state.acceptsGrants()
            && metadata.isInEpoch(state.epoch())
            && registration.acceptsGrants(state.epoch(), session.nowNanos()))) {
      return null;
    }
    return heartbeatFailure == null
        ? new Rejection(errors.createNotRegistered(), true)
        : new Rejection(heartbeatFailure, false);
  }

  /**
   * Never resends, since only a failure makes a {@code holdAtLeast} release write a missing key.
   */
  private @Nullable Rejection checkMissingHolder(@Nullable Rejection callRejection) {
    return callRejection == null ? checkEpoch() : new Rejection(callRejection.failure(), false);
  }

  /** Until the node has recovered in an epoch, a holder's presence or absence proves nothing. */
  private @Nullable Rejection checkEpoch() {
    return request.acceptedRenewals() && metadata.isInEpoch(request.state().epoch())
        ? null
        : new Rejection(errors.createNotRegistered(), false);
  }

  private @Nullable Rejection checkHiddenShard(
      List<ScriptOperation<?>> operations, ScriptReply reply) {
    HiddenShards shards = handshake.hiddenShards();
    if (shards == null
        || operations.isEmpty()
        || !(reply instanceof ScriptReply.Executed executed)) {
      return null;
    }
    String shardId = operations.getLast().findShardId(executed, operations.size() - 1);
    return shardId == null
            || shards.ensureRecorded(
                shardId, operation -> resender.accept(operation, errors.createNotRegistered()))
        ? null
        : new Rejection(errors.createNotRegistered(), true);
  }

  private Rejection rejectForError(TransportException error) {
    if (error.getCode() == ErrorCode.NO_SCRIPT || error.getCode() == ErrorCode.CROSS_SLOT) {
      session.getGuard().markStale();
    }
    return new Rejection(errors.toStoreException(error), errors.isTransient(error.getCode()));
  }
}
