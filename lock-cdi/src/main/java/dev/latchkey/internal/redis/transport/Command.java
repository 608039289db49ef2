package dev.latchkey.internal.redis.transport;

/**
 * One Redis command.
 *
 * @param arguments byte arrays, or objects that are sent as their {@code toString()}
 */
@SuppressWarnings("ArrayRecordComponent") // Passed to the client without a copy.
public record Command(Type type, Object... arguments) {
  /** The commands that Latchkey sends from outside its script. */
  public enum Type {
    CLUSTER_NODES,
    EVAL,
    EVALSHA,
    HDEL,
    HMGET,
    HSCAN,
    HSET,
    INFO,
    PING,
    PUBLISH,
    SCAN,
    SCRIPT_LOAD,
    SENTINEL,
    TIME,
    WAIT
  }
}
