package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.redis.transport.TransportException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reply to one script call. */
public sealed interface ScriptReply {
  /** The server rejected the call, or the script aborted. */
  record Failed(TransportException error) implements ScriptReply {}

  /** The script executed every operation. */
  final class Executed implements ScriptReply {
    private final @Nullable Header header;
    private final List<?> fields;

    Executed(@Nullable Header header, List<?> fields) {
      this.header = header;
      this.fields = fields;
    }

    /** Returns null if the call had only releases that did not need the store metadata. */
    public @Nullable Header getHeader() {
      return header;
    }

    /** Returns the status of the call's operation at {@code index}. */
    public OperationStatus getStatus(int index) {
      return BatchCodec.decodeStatus(getRawReply(index));
    }

    Object getRawReply(int index) {
      return fields.get(BatchCodec.HEADER_SIZE + index);
    }
  }

  /**
   * The server's time and store metadata.
   *
   * @param graceEndMillis the server time until which it grants nothing
   * @param inspection null unless the call inspected the server
   */
  record Header(
      long nowMillis,
      long epoch,
      long counter,
      long graceEndMillis,
      int requiredAcks,
      @Nullable Inspection inspection) {}

  /**
   * The result of {@code inspect.lua}. Both strings are empty if the server denies {@code INFO}.
   *
   * @param incarnation the run ID, a space, and the replication ID before the last promotion
   * @param evictionPolicy the {@code maxmemory-policy} if it can evict a lock, otherwise empty
 * @param mayHaveReplicated false if the server is known to have had no replica recently
 */
 record Inspection(String incarnation, String evictionPolicy, boolean mayHaveReplicated) {}
}
