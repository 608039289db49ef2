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

/**
 * Writes pipelines directly to Redisson's pooled connections. {@code RBatch} would resend commands
 * and follow redirects.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome completes the replies.
final class RedissonConnection implements PrimaryConnection {
  private static final AttributeKey<SocketHandle> SOCKET_HANDLE =
      AttributeKey.valueOf("latchkey.socketHandle");

  private final MasterSlaveEntry pool;
  private final RedisClient client;
  private final Scheduler scheduler;
  private final long timeoutNanos;

  RedissonConnection(
      MasterSlaveEntry pool, RedisClient client, Scheduler scheduler, long timeoutNanos) {
    this.pool = pool;
    this.client = client;
    this.scheduler = scheduler;
    this.timeoutNanos = timeoutNanos;
  }

  @Override
  public String getAddress() {
    return client.getConfig().getAddress().toString();
  }

  @Override
  public SocketAddress getResolvedAddress() {
    return client.getAddr();
  }

  @Override
  public int countOpenSockets() {
    return (int)
        pool.getEntry().getConnectionsHolder().getAllConnections().stream()
            .filter(RedisConnection::isActive)
            .count();
  }

  @Override
  public CompletableFuture<List<Object>> sendPipeline(
      boolean blocking, Function<SocketHandle, List<Command>> pipelineFactory) {
    return PipelineWriter.callWithoutThreadLocals(() -> borrowAndWrite(blocking, pipelineFactory));
  }

  @Override
  public CompletableFuture<List<Object>> sendOnNewSocket(List<Command> commands) {
    if (client.isShutdown()) {
      return CompletableFuture.failedFuture(createPrimaryChanged(getAddress()));
    }
    return PipelineWriter.callWithoutThreadLocals(
        () -> {
          CompletableFuture<RedisConnection> connection = client.connectAsync().toCompletableFuture();
          CompletableFuture<List<Object>> replies = PipelineWriter.createReplies(scheduler, timeoutNanos);
          PipelineWriter.writeWhenConnected(connection, commands, replies);
          replies.whenComplete((values, thrown) -> connection.thenAccept(RedisConnection::closeAsync));
          return replies;
        });
  }

@Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RedissonConnection connection && client.equals(connection.client);
  }

  @Override
  public int hashCode() {
    return client.hashCode();
  }

  private CompletableFuture<List<Object>> borrowAndWrite(
      boolean blocking, Function<SocketHandle, List<Command>> pipelineFactory) {
    if (client.isShutdown()) {
      // Redisson would connect on a terminated event loop, which Netty logs as an error.
      return CompletableFuture.failedFuture(createPrimaryChanged(getAddress()));
    }
    CompletableFuture<List<Object>> replies = PipelineWriter.createReplies(scheduler, timeoutNanos);
borrowConnection()
        .whenComplete(
            (connection, thrown) -> {
              if (thrown != null) {
                replies.completeExceptionally(classifyUnsent(thrown));
                return;
              }
              try {
                if (!connection.getRedisClient().equals(client)) {
                  replies.completeExceptionally(createPrimaryChanged(getAddress()));
                } else if (!replies.isDone()) {
                  Channel channel = connection.getChannel();
                  PipelineWriter.writePipeline(channel, pipelineFactory.apply(getSocketHandle(channel)), replies);
                }
              } catch (RuntimeException | LinkageError e) {
                replies.completeExceptionally(e);
              }
              if (blocking) {
                replies.whenComplete((values, failure) -> pool.releaseWrite(connection));
              } else {
                pool.releaseWrite(connection);
              }
            });
    return replies;
  }

  private CompletableFuture<RedisConnection> borrowConnection() {
    try {
      return pool.connectionWriteOp(RedisCommands.EVAL_LIST);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static SocketHandle getSocketHandle(Channel channel) {
    Attribute<SocketHandle> attribute = channel.attr(SOCKET_HANDLE);
    if (attribute.get() == null) {
      attribute.setIfAbsent(new ChannelHandle(channel));
    }
    return attribute.get();
  }


  private record ChannelHandle(Channel channel) implements SocketHandle {
    @Override
    public void addCloseListener(Runnable listener) {
      channel.closeFuture().addListener(closed -> listener.run());
    }

    @Override
    public void close() {
      channel.close();
    }
  }
}
