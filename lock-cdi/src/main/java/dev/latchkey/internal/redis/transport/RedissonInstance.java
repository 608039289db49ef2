package dev.latchkey.internal.redis.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.redisson.RedissonTopic;
import org.redisson.api.listener.BaseStatusListener;
import org.redisson.client.DefaultNettyHook;
import org.redisson.client.RedisClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.liveobject.core.RedissonObjectBuilder.ReferenceType;

/** One Redisson connection manager, from its connect to its shutdown. Thread-safe. */
final class RedissonInstance {
  private final Scheduler scheduler;
  private final Duration timeout;
  private final ConnectionManager connectionManager;
  private final RedissonVoters voters;
 private final AtomicBoolean subscribed = new AtomicBoolean();

  /** A cache, so that routing an operation allocates nothing. */
  private final Map<RedisClient, PrimaryConnection> connectionsByClient = new ConcurrentHashMap<>();

  /** Redisson's shutdown misses the channels that are still connecting. */
  private final ChannelGroup channels =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);

  RedissonInstance(RedisConfig config, Scheduler scheduler) throws StoreException {
    this.scheduler = scheduler;
    this.timeout = config.timeout();
    this.connectionManager =
        RedissonConfigFactory.createConnectionManager(
            config,
            new DefaultNettyHook() {
              @Override
              public void afterChannelInitialization(Channel channel) {
                channels.add(channel);
 }
 });
 this.voters = new RedissonVoters(config, connectionManager, scheduler);
 }

 RedissonVoters getVoters() {
 return voters;
 }

  /** Blocks until the primaries are discovered. */
  void connect() {
    // In a lazy connect, a disconnect makes the I/O thread wait for the connect that needs it.
    connectionManager.getServiceManager().getCfg().setLazyInitialization(false);
    connectionManager.connect();
  }

  /** Also evicts replaced primaries from {@link #connectionsByClient}. */
  List<PrimaryConnection> listPrimaries() {
    List<PrimaryConnection> primaries =
        connectionManager.getEntrySet().stream().map(this::getConnection).toList();
    connectionsByClient.values().retainAll(primaries);
    return primaries;
  }

  @Nullable PrimaryConnection findPrimary(int slot) {
    MasterSlaveEntry pool = connectionManager.getEntry(slot);
    return pool == null ? null : getConnection(pool);
  }

  Map<PrimaryConnection, Integer> findHighestSlots() {
    Map<PrimaryConnection, Integer> highestSlots = new HashMap<>();
    MasterSlaveEntry previousOwner = null;
    for (int slot = HashSlots.COUNT - 1; slot >= 0; slot--) {
      MasterSlaveEntry owner = connectionManager.getEntry(slot);
      if (owner != null && !owner.equals(previousOwner)) {
        highestSlots.putIfAbsent(getConnection(owner), slot);
        previousOwner = owner;
      }
    }
    return highestSlots;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The subscriber receives both outcomes.
  void subscribe(String channel, RedisTransport.Subscriber subscriber) {
    if (subscribed.getAndSet(true)) {
      return;
    }
    var topic =
        new RedissonTopic(
            StringCodec.INSTANCE,
            connectionManager.createCommandExecutor(null, ReferenceType.DEFAULT),
            channel);
    topic
        .addListenerAsync(String.class, (channelName, message) -> subscriber.onMessage(message))
        .thenCompose(
            listenerId ->
                topic.addListenerAsync(
                    new BaseStatusListener() {
                      @Override
                      public void onSubscribe(String channelName) {
                        subscriber.onSubscribed();
                      }
                    }))
        .whenComplete(
            (listenerId, thrown) -> {
              if (thrown == null) {
                subscriber.onSubscribed();
              } else {
                subscribed.set(false);
                subscriber.onFailure(RedissonErrorClassifier.classifyException(thrown));
              }
            });
  }

  void shutDown() {
    // With the interrupt flag set, Redisson would leave threads running.
    Thread.interrupted();
    voters.close();
 Future<?> unused = channels.close();
    connectionManager.shutdown(0, timeout.toMillis(), MILLISECONDS);
    unused =
        connectionManager
            .getServiceManager()
            .getGroup()
            .shutdownGracefully(0, timeout.toMillis(), MILLISECONDS)
            .awaitUninterruptibly();
    connectionManager.getServiceManager().getExecutor().shutdown();
  }

  private PrimaryConnection getConnection(MasterSlaveEntry pool) {
    PrimaryConnection cached = connectionsByClient.get(pool.getClient());
    return cached != null
        ? cached
        : connectionsByClient.computeIfAbsent(
            pool.getClient(),
            client -> new RedissonConnection(pool, client, scheduler, Scheduler.toNanos(timeout)));
  }
}
