package dev.latchkey.internal.redis.protocol;

import static dev.latchkey.internal.redis.protocol.ReplyDecoder.requireSuccess;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.TransportException;
import java.util.List;

/**
 * The commands for listing locks, and their decoders. A decoder throws an error reply in a {@link
 * CompletionException}.
 */
public final class ScanCommands {
  /** The cursor with which a {@code SCAN} or {@code HSCAN} starts and ends. */
  public static final String INITIAL_CURSOR = "0";

  private static final int SAMPLED_FIELD_COUNT = 100;

  /** The lock and queue names in one {@code SCAN} reply. */
  public record ScanReply(String nextCursor, List<KeyLayout.ScannedKey> keys) {}

  private ScanCommands() {}

  public static Command createScan(KeyLayout layout, String keyPrefix, String cursor, int count) {
    return new Command(
        Command.Type.SCAN, cursor, "MATCH", layout.createScanPattern(keyPrefix), "COUNT", count);
  }

  public static ScanReply decodeScan(KeyLayout layout, Object reply) {
    List<?> fields = (List<?>) requireSuccess(reply);
    List<?> names = (List<?>) fields.get(1);
    return new ScanReply(
        (String) fields.get(0),
        names.stream().flatMap(name -> layout.parseScannedName((String) name).stream()).toList());
  }

  /** Samples the hash of {@code key} for fields that are Latchkey holders. */
  public static Command createHolderQuery(KeyLayout layout, String key) {
    return new Command(
        Command.Type.HSCAN,
        layout.getLockName(key),
        INITIAL_CURSOR,
        "MATCH",
        KeyLayout.HOLDER_FIELD_PATTERN,
        "COUNT",
        SAMPLED_FIELD_COUNT);
  }

  /** Returns whether {@link #createHolderQuery} found a holder; false if the key is not a hash. */
  public static boolean decodeHasHolder(Object reply) {
    return !TransportException.hasCode(reply, ErrorCode.WRONG_TYPE)
        && !((List<?>) ((List<?>) requireSuccess(reply)).getLast()).isEmpty();
  }

  public static Command createTime() {
    return new Command(Command.Type.TIME);
  }

  public static long decodeTimeMillis(Object reply) {
    List<?> fields = (List<?>) requireSuccess(reply);
    return SECONDS.toMillis(Long.parseLong((String) fields.get(0)))
        + MICROSECONDS.toMillis(Long.parseLong((String) fields.get(1)));
  }
}
