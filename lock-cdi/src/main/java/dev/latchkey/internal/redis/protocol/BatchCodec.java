package dev.latchkey.internal.redis.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.RedissonErrorClassifier;
import dev.latchkey.internal.redis.transport.TransportException;
import dev.latchkey.internal.util.Scheduler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Encodes the script calls of a batch and decodes their replies, as {@code main.lua} specifies. */
public final class BatchCodec {
  static final int HEADER_SIZE = 6;

  private static final OperationStatus COMPLETED = new OperationStatus.Completed();

  /** What a call checks in its slot's store metadata. */
  public enum MetadataMode {
    /** The slot is not the watched one. */
    UNWATCHED(""),
    /** Like {@link #WATCH}, but a call with only releases may skip the check. */
    OPTIONAL("optional"),
    /** Checks for data loss. */
    WATCH("watch"),
    /** Also checks for a restart, a failover, replicas and the eviction policy. */
    INSPECT("inspect");

    private final String wireName;

    MetadataMode(String wireName) {
      this.wireName = wireName;
    }
  }

  /**
   * What the client last observed on a primary, for the script to compare with the current state.
   *
   * @param graceEndMillis the end of the recovery, for the slots that are not watched
   * @param acceptsGrants false if the client would reject a grant
   * @param staleBeforeEpoch unless 0, holders with a lower counter in {@code staleSlots} have
   *     expired
   * @param clockLeadMillis how far the server's clock is ahead of the slowest in its cluster
   * @param deadlineMillis the server time after which the script only releases and reads
   */
  public record ClientState(
      long epoch,
      long counter,
      String incarnation,
      long graceEndMillis,
      boolean acceptsGrants,
      long staleBeforeEpoch,
      IntPredicate staleSlots,
      long clockLeadMillis,
      long deadlineMillis) {}

  private final KeyLayout layout;
  private final long restartGraceMillis;
  private final boolean trustsEmptyStore;
  private final Supplier<String> nodeName;

  public BatchCodec(
      KeyLayout layout,
      Duration restartGrace,
      boolean trustsEmptyStore,
      Supplier<String> nodeName) {
    this.trustsEmptyStore = trustsEmptyStore;
    this.layout = layout;
    this.restartGraceMillis = Math.ceilDiv(Scheduler.toNanos(restartGrace), 1_000_000);
    this.nodeName = nodeName;
  }

  /** Returns the {@code EVALSHA} for {@code operations}, whose locks are all in {@code slot}. */
  public Command encodeCall(
      String scriptSha,
      int slot,
      MetadataMode mode,
      ClientState state,
      List<ScriptOperation<?>> operations) {
    Map<String, String> expiryIndexesByLock = new LinkedHashMap<>();
    for (ScriptOperation<?> operation : operations) {
      if (operation.hasExpiryIndex()) {
        expiryIndexesByLock.put(
            operation.getLockName(), layout.getExpiryIndexName(operation.getKey(), slot));
      }
    }
    List<Object> arguments = new ArrayList<>(3 * operations.size() + 32);
    int keyCount = 1 + 2 * (operations.size() + expiryIndexesByLock.size());
    Collections.addAll(arguments, scriptSha, keyCount, layout.getMetadataName(slot));
    for (ScriptOperation<?> operation : operations) {
      arguments.add(operation.getLockName());
      arguments.add(operation.getAuxiliaryName(layout, slot));
    }
    expiryIndexesByLock.forEach((lock, index) -> Collections.addAll(arguments, lock, index));

    boolean watched = mode != MetadataMode.UNWATCHED;
    Collections.addAll(
        arguments,
        encodeNumbers(state, slot, watched),
        mode.wireName,
        watched ? state.incarnation() : "",
        layout.getChannelPrefix(),
        nodeName.get(),
        expiryIndexesByLock.size());
    appendRuns(arguments, operations);
    // Redisson would allocate a pooled buffer for each string, which is slower than a byte array.
    arguments.replaceAll(
        argument -> argument instanceof byte[] ? argument : argument.toString().getBytes(UTF_8));
    return new Command(Command.Type.EVALSHA, arguments.toArray());
  }

  /** Decodes the reply to a call that had {@code operationCount} operations. */
  public static ScriptReply decodeReply(Object reply, int operationCount) {
    if (reply instanceof TransportException error) {
      return new ScriptReply.Failed(error);
    }
    if (!(reply instanceof List<?> fields) || fields.size() != HEADER_SIZE + operationCount) {
      throw new IllegalStateException(
          "Malformed script reply: expected a list of "
              + (HEADER_SIZE + operationCount)
              + " values, but received "
              + (reply instanceof List<?> values
                  ? values.size() + " values"
                  : reply == null ? "null" : reply.getClass().getName())
              + ".");
    }
    return new ScriptReply.Executed(decodeHeader(fields), fields);
  }

  static OperationStatus decodeStatus(Object reply) {
    if (reply.equals("past-deadline")) {
      return new OperationStatus.PastDeadline();
    } else if (reply instanceof List<?> fields && fields.getFirst().equals("error")) {
      return new OperationStatus.Failed(
          RedissonErrorClassifier.classifyScriptError(String.valueOf(fields.get(1))));
    } else if (reply instanceof List<?> fields && fields.getFirst().equals("in-grace")) {
      return new OperationStatus.InGrace();
    }
    return COMPLETED;
  }

  private static ScriptReply.@Nullable Header decodeHeader(List<?> fields) {
    long nowMillis = (Long) fields.get(0);
    if (nowMillis == 0) {
      return null;
    }
    return new ScriptReply.Header(
        nowMillis,
        (Long) fields.get(1),
        (Long) fields.get(2),
        (Long) fields.get(3),
        ((Long) fields.get(4)).intValue(),
        fields.get(5) instanceof List<?> inspection
            ? new ScriptReply.Inspection(
                (String) inspection.get(0),
                (String) inspection.get(1),
                (Long) inspection.get(2) == 1)
            : null);
  }

  /** Lua takes longer to parse these numbers from text than to grant a lock. */
  private byte[] encodeNumbers(ClientState state, int slot, boolean watched) {
    long refusalEndMillis =
        !state.acceptsGrants() ? Long.MAX_VALUE : watched ? 0 : state.graceEndMillis();
    boolean hasStaleHolders = state.staleBeforeEpoch() > 0 && state.staleSlots().test(slot);
    byte[] numbers = new byte[8 * Double.BYTES];
    ByteBuffer.wrap(numbers)
        .putDouble(watched ? (double) state.epoch() : 0)
        .putDouble((double) state.counter())
        .putDouble((double) restartGraceMillis)
        .putDouble((double) refusalEndMillis)
        .putDouble((double) state.deadlineMillis())
        .putDouble(hasStaleHolders ? (double) state.staleBeforeEpoch() : 0)
        .putDouble(trustsEmptyStore ? 1 : 0)
        .putDouble((double) state.clockLeadMillis());
    return numbers;
  }

  /** Encodes consecutive operations with an equal verb and argument as one run. */
  private static void appendRuns(List<Object> arguments, List<ScriptOperation<?>> operations) {
    for (int start = 0, end; start < operations.size(); start = end) {
      ScriptOperation<?> first = operations.get(start);
      end = start + 1;
      while (end < operations.size() && operations.get(end).canShareRunWith(first)) {
        end++;
      }
      Collections.addAll(arguments, first.getVerbText(), first.getArgument(), end - start);
      for (int i = start; i < end; i++) {
        arguments.add(operations.get(i).getAttemptName());
      }
    }
  }
}
