package dev.latchkey.internal.redis.transport;

import static dev.latchkey.internal.redis.transport.RedissonErrorClassifier.classifyException;
import static dev.latchkey.internal.redis.transport.RedissonErrorClassifier.classifyUnsent;
import static dev.latchkey.internal.redis.transport.RedissonErrorClassifier.createPrimaryChanged;
import dev.latchkey.internal.util.Scheduler;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.internal.InternalThreadLocalMap;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisConnection;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.CommandsData;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.connection.MasterSlaveEntry;
import java.util.function.Supplier;

/** Writes a pipeline to a Netty channel, and collects its replies. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome completes the replies.
final class PipelineWriter {
  private PipelineWriter() {}

  /**
   * Netty attaches a map to a thread that opens a connection or writes. On a container's thread it
   * would leak the application's class loader.
   */
  static <T> T callWithoutThreadLocals(Supplier<T> action) {
    boolean hadNoMap = InternalThreadLocalMap.getIfSet() == null;
    try {
      return action.get();
    } finally {
      if (hadNoMap) {
        FastThreadLocal.removeAll();
      }
    }
  }

  /** Returns a future for the replies of a pipeline, which fails after {@code timeoutNanos}. */
  static CompletableFuture<List<Object>> createReplies(Scheduler scheduler, long timeoutNanos) {
    CompletableFuture<List<Object>> replies = new CompletableFuture<>();
    Scheduler.Timer timer =
        scheduler.scheduleAt(
            scheduler.nowNanos() + timeoutNanos,
            () -> replies.completeExceptionally(classifyException(new TimeoutException())));
    replies.whenComplete((values, thrown) -> timer.cancel());
    return replies;
  }

  static void writeWhenConnected(
      CompletableFuture<RedisConnection> connecting,
      List<Command> pipeline,
      CompletableFuture<List<Object>> replies) {
    connecting.whenComplete(
        (connection, thrown) -> {
          if (thrown != null) {
            replies.completeExceptionally(classifyUnsent(thrown));
          } else if (!replies.isDone()) {
            writePipeline(connection.getChannel(), pipeline, replies);
          }
        });
  }

  static void writePipeline(
      Channel channel, List<Command> pipeline, CompletableFuture<List<Object>> replies) {
    List<CommandData<?, ?>> commands = new ArrayList<>();
    for (Command command : pipeline) {
      commands.add(RedissonCommands.toCommandData(command));
    }
    CompletableFuture<Void> repliesRead = new CompletableFuture<>();
    repliesRead.whenComplete(
        (unused, firstError) ->
            replies.complete(commands.stream().map(RedissonCommands::getReply).toList()));
    // Redisson would leave the commands of a closed connection to time out.
    ChannelFutureListener closeListener =
        closed ->
            replies.completeExceptionally(
                classifyException(new IOException("The connection was closed")));
    channel.closeFuture().addListener(closeListener);
    replies.whenComplete(
        (values, thrown) -> {
          channel.closeFuture().removeListener(closeListener);
          // A connection that timed out may never recover, and one to a demoted primary is useless.
          // Redisson replaces it.
          if (thrown != null
              || values.stream()
                  .anyMatch(reply -> TransportException.hasCode(reply, ErrorCode.READ_ONLY))) {
            channel.close();
          }
        });
    channel
        .writeAndFlush(new CommandsData(repliesRead, commands, false, false))
        .addListener(
            write -> {
              if (!write.isSuccess()) {
                replies.completeExceptionally(classifyException(write.cause()));
              }
            });
  }
}
