package dev.latchkey.internal.redis.transport;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.client.protocol.decoder.ObjectListReplayDecoder;

/** Converts a {@link Command} and its reply to and from Redisson's types. */
final class RedissonCommands {
  private static final RedisCommand<?> CLUSTER_NODES = new RedisCommand<>("CLUSTER", "NODES");
  private static final RedisCommand<?> HDEL = new RedisCommand<>("HDEL");
  private static final RedisCommand<?> HSET = new RedisCommand<>("HSET");
  private static final RedisCommand<?> INFO = new RedisCommand<>("INFO");
  private static final RedisCommand<?> EVALSHA = createListCommand("EVALSHA");
  private static final RedisCommand<?> HMGET = createListCommand("HMGET");
  private static final RedisCommand<?> SENTINEL = createListCommand("SENTINEL");
  private static final RedisCommand<?> HSCAN = createListCommand("HSCAN");
  private static final RedisCommand<?> SCAN = createListCommand("SCAN");
  private static final RedisCommand<?> TIME = createListCommand("TIME");

  private RedissonCommands() {}

  static CommandData<?, ?> toCommandData(Command command) {
    RedisCommand<?> type =
        switch (command.type()) {
          case CLUSTER_NODES -> CLUSTER_NODES;
          case EVAL -> RedisCommands.EVAL_LONG;
          case EVALSHA -> EVALSHA;
          case HDEL -> HDEL;
          case HMGET -> HMGET;
          case HSCAN -> HSCAN;
          case HSET -> HSET;
          case INFO -> INFO;
          case PING -> RedisCommands.PING;
          case PUBLISH -> RedisCommands.PUBLISH;
          case SCAN -> SCAN;
          case SCRIPT_LOAD -> RedisCommands.SCRIPT_LOAD;
          case SENTINEL -> SENTINEL;
          case TIME -> TIME;
          case WAIT -> RedisCommands.WAIT;
        };
    return new CommandData<>(
        new CompletableFuture<>(), StringCodec.INSTANCE, type, command.arguments());
  }

  /** Returns the reply of a completed command, or the exception for its error reply. */
  static Object getReply(CommandData<?, ?> command) {
    CompletableFuture<?> reply = command.getPromise();
    return reply.isCompletedExceptionally()
        ? RedissonErrorClassifier.classifyException(reply.exceptionNow())
        : reply.resultNow();
  }

  private static RedisCommand<List<Object>> createListCommand(String name) {
    return new RedisCommand<>(name, new ObjectListReplayDecoder<>());
  }
}
