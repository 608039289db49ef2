package dev.latchkey.internal.redis.transport;

import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The client of one Redis deployment. Thread-safe. Only {@link #close} blocks. */
public interface RedisTransport {
  /**
   * Connects to the configured addresses and discovers the primaries. Success replaces any earlier
   * client. It must have succeeded before a primary is requested or a channel subscribed.
   */
  CompletableFuture<?> connect();

  /** Returns when the client's classes had been loaded, or the current time if they are not yet. */
  long getLoadedAtNanos();

  /** Returns this process's node name. It is resolved by {@link #connect}, since that can block. */
  String getNodeName();

  /** Returns the current primaries. */
  List<PrimaryConnection> listPrimaries();

  /** Returns the primary that owns {@code slot}, if any. Outside a cluster, pass 0. */
  @Nullable PrimaryConnection findPrimary(int slot);

  /** Returns the highest slot of each primary of a cluster. */
  Map<PrimaryConnection, Integer> findHighestSlots();

  /**
   * Sends {@code commands} to each known sentinel, or in mode {@code replicated} to each listed
   * server. Each result is as for {@link PrimaryConnection#sendPipeline}.
   */
  List<CompletableFuture<List<Object>>> sendToVoters(List<Command> commands);

  /** Completes with whether {@code host} and {@code port} now resolve to {@code address}. */
  CompletableFuture<Boolean> resolvesTo(String host, String port, SocketAddress address);

  /**
   * Subscribes to {@code channel}, unless it is subscribed already. The subscription is restored
   * after a reconnect; after a failure, call this again.
   */
  void subscribe(String channel, Subscriber subscriber);

  /** Closes all connections, and waits for the client's threads to terminate. */
  void close();

  /** Receives the events of a subscription, on the client's threads. */
  interface Subscriber {
    void onMessage(String message);

    /** Called after each subscription, before which messages may have been missed. */
    void onSubscribed();

    void onFailure(Throwable thrown);
  }
}
