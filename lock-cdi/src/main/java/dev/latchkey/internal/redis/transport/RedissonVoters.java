package dev.latchkey.internal.redis.transport;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.util.Scheduler;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.redisson.api.NodeType;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisConnection;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.SentinelConnectionManager;
import org.redisson.connection.ServiceManager;
import org.redisson.misc.RedisURI;

/**
 * One connection to each server that has a vote on which one is the primary: the sentinels that
 * Redisson has discovered, or else the listed servers. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a connection to close.
final class RedissonVoters {
  private final RedisConfig config;
  private final ConnectionManager connectionManager;
  private final Scheduler scheduler;

  // Guarded by this.
  private final Map<RedisEndpoint, RedisClient> clientsByServer = new HashMap<>();
  private final Map<RedisClient, CompletableFuture<RedisConnection>> connections = new HashMap<>();
  private boolean closed;

  RedissonVoters(RedisConfig config, ConnectionManager connectionManager, Scheduler scheduler) {
    this.config = config;
    this.connectionManager = connectionManager;
    this.scheduler = scheduler;
  }

  /** See {@link RedisTransport#sendToVoters}. */
  List<CompletableFuture<List<Object>>> sendToAll(List<Command> commands) {
    return PipelineWriter.callWithoutThreadLocals(
        () -> {
          List<CompletableFuture<List<Object>>> results = new ArrayList<>();
          for (CompletableFuture<RedisConnection> connection : connectAll()) {
            var replies =
                PipelineWriter.createReplies(scheduler, Scheduler.toNanos(config.timeout()));
            PipelineWriter.writeWhenConnected(connection, commands, replies);
            results.add(replies);
          }
          return results;
        });
  }

  CompletableFuture<Boolean> resolvesTo(String host, String port, InetSocketAddress address) {
    ServiceManager services = connectionManager.getServiceManager();
    return PipelineWriter.callWithoutThreadLocals(
            () -> services.resolveAll(services.toURI("redis", host, port)))
        .thenApply(
            uris ->
                uris.stream()
                    .map(uri -> new InetSocketAddress(uri.getHost(), uri.getPort()))
                    .anyMatch(address::equals))
        .exceptionallyCompose(
            thrown ->
                CompletableFuture.failedFuture(RedissonErrorClassifier.classifyException(thrown)));
  }

  synchronized void close() {
    closed = true;
    connections.values().forEach(connection -> connection.thenAccept(RedisConnection::closeAsync));
  }

  private synchronized List<CompletableFuture<RedisConnection>> connectAll() {
    if (closed) {
      return List.of();
    }
    Collection<RedisClient> clients =
        connectionManager instanceof SentinelConnectionManager sentinels
            ? List.copyOf(sentinels.getSentinels())
            : config.servers().stream().map(this::getListedClient).toList();
    // The shutdown of a client has closed its connections.
    connections.keySet().retainAll(clients);
    return clients.stream().map(this::getConnection).toList();
  }

  /** A client resolves its address only once, so one that cannot connect is replaced. */
  private RedisClient getListedClient(RedisEndpoint server) {
    RedisClient client = clientsByServer.get(server);
    if (client != null && !isBroken(client)) {
      return client;
    } else if (client != null) {
      client.shutdownAsync();
    }
    client = connectionManager.createClient(NodeType.SLAVE, new RedisURI(server.toString()), null);
    clientsByServer.put(server, client);
    return client;
  }

  private CompletableFuture<RedisConnection> getConnection(RedisClient client) {
    if (isBroken(client)) {
      connections.computeIfPresent(
          client,
          (unused, broken) -> {
            broken.thenAccept(RedisConnection::closeAsync);
            return null;
          });
    }
    return connections.computeIfAbsent(
        client, unused -> client.connectAsync().toCompletableFuture());
  }

  private boolean isBroken(RedisClient client) {
    CompletableFuture<RedisConnection> connection = connections.get(client);
    return connection != null
        && connection.isDone()
        && (connection.isCompletedExceptionally() || !connection.resultNow().isActive());
  }
}
