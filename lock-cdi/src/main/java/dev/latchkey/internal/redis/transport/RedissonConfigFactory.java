package dev.latchkey.internal.redis.transport;

import static java.util.Objects.requireNonNull;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.config.SentinelConfig;
import dev.latchkey.internal.store.StoreException;
import io.netty.channel.nio.NioEventLoopGroup;
import java.time.Duration;
import java.util.concurrent.Executors;
import org.redisson.client.NettyHook;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.redisson.config.EqualJitterDelay;
import org.redisson.config.ReadMode;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.ShardedSubscriptionMode;
import org.redisson.config.SubscriptionMode;
import org.redisson.connection.ConnectionManager;

/** Configures Redisson to discover the primaries and to connect only to them. */
final class RedissonConfigFactory {
  /** How soon a failover or a moved slot is detected. */
  private static final int TOPOLOGY_SCAN_INTERVAL_MILLIS = 500;

  private RedissonConfigFactory() {}

  /**
   * Returns a connection manager that has not connected yet. The caller must shut its event loop
   * and executor down. {@code Redisson.create} would also read the manifests of the application's
   * jars, and load the types of its whole API.
   */
  @SuppressWarnings("deprecation") // Quarkus has Netty 4.1, which lacks the replacement.
  static ConnectionManager createConnectionManager(RedisConfig config, NettyHook hook)
      throws StoreException {
    RedisEndpoint firstServer = config.servers().getFirst();
    Config redissonConfig =
        new Config()
            .setCodec(StringCodec.INSTANCE)
            .setUseThreadClassLoader(false)
            .setKeepPubSubOrder(false)
            .setLazyInitialization(true)
            .setNettyHook(hook)
            .setExecutor(
                Executors.newSingleThreadExecutor(
                    RedissonTransport.createThreadFactory("latchkey-pubsub")))
            .setUsername(firstServer.username())
            .setPassword(firstServer.password());
    if (firstServer.tls()) {
      PemLoader.loadTlsFiles(config, redissonConfig);
    }
    int timeoutMillis = (int) config.timeout().toMillis();
    configureServers(config, redissonConfig)
        .setTimeout(timeoutMillis)
        .setConnectTimeout(timeoutMillis)
        .setSubscriptionTimeout(timeoutMillis)
        .setPingConnectionInterval(Math.max(timeoutMillis, 1_000))
        .setRetryAttempts(0)
        .setRetryDelay(new ConstantDelay(Duration.ofMillis(200)))
        .setReconnectionDelay(new EqualJitterDelay(Duration.ofMillis(20), Duration.ofMillis(400)));
    // Redisson would stop a group of its own when a connect fails, with connections still open.
    redissonConfig.setEventLoopGroup(
        new NioEventLoopGroup(1, RedissonTransport.createThreadFactory("latchkey-io")));
    ConnectionManager connections = ConnectionManager.create(redissonConfig);
    DaemonTimer.installTimer(connections.getServiceManager(), config.timeout());
    if (config.sentinelConfig() != null) {
      enableSentinelAuthentication(redissonConfig.useSentinelServers(), config.sentinelConfig());
    }
    return connections;
  }

  private static BaseConfig<?> configureServers(RedisConfig config, Config redissonConfig) {
    String[] addresses =
        config.servers().stream().map(RedisEndpoint::toString).toArray(String[]::new);
    int database = config.servers().getFirst().getDatabaseOrDefault();
    return switch (config.mode()) {
      // Replicas acknowledge to their primary, so their addresses are of no use without failover.
      case SINGLE, QUORUM, MASTER_REPLICA ->
          redissonConfig
              .useSingleServer()
              .setAddress(addresses[0])
              .setDatabase(database)
              .setDnsMonitoringInterval(1_000)
              .setConnectionMinimumIdleSize(config.minPoolSize())
              .setConnectionPoolSize(config.maxPoolSize())
              .setSubscriptionConnectionPoolSize(1);
      case SENTINEL -> {
        SentinelConfig sentinels = requireNonNull(config.sentinelConfig());
        yield restrictToPrimaries(
            redissonConfig
                .useSentinelServers()
                .addSentinelAddress(addresses)
                .setMasterName(sentinels.masterName())
                .setSentinelUsername(sentinels.username())
                .setSentinelPassword(sentinels.password())
                .setCheckSentinelsList(false)
                .setDatabase(database)
                .setScanInterval(TOPOLOGY_SCAN_INTERVAL_MILLIS),
            config);
      }
      case CLUSTER ->
          restrictToPrimaries(
              redissonConfig
                  .useClusterServers()
                  .addNodeAddress(addresses)
                  .setCheckSlotsCoverage(false)
                  .setShardedSubscriptionMode(ShardedSubscriptionMode.OFF)
                  .setScanInterval(TOPOLOGY_SCAN_INTERVAL_MILLIS),
              config);
      case REPLICATED ->
          restrictToPrimaries(
              redissonConfig
                  .useReplicatedServers()
                  .addNodeAddress(addresses)
                  .setDatabase(database)
                  .setScanInterval(TOPOLOGY_SCAN_INTERVAL_MILLIS),
              config);
    };
  }

  private static BaseConfig<?> restrictToPrimaries(
      BaseMasterSlaveServersConfig<?> servers, RedisConfig config) {
    servers.setReadMode(ReadMode.MASTER);
    servers.setSubscriptionMode(SubscriptionMode.MASTER);
    servers.setMasterConnectionMinimumIdleSize(config.minPoolSize());
    servers.setMasterConnectionPoolSize(config.maxPoolSize());
    servers.setSubscriptionConnectionPoolSize(1);
    return servers;
  }

  /**
   * Redisson authenticates to sentinels only if the servers have a password too. It has already
   * copied the servers' credentials, so this password affects only that condition.
   */
  @SuppressWarnings("deprecation")
  private static void enableSentinelAuthentication(
      SentinelServersConfig liveConfig, SentinelConfig sentinels) {
    if (sentinels.password() != null) {
      liveConfig.setPassword(sentinels.password());
    }
  }
}
