package dev.latchkey.bench.peers;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.LockKind;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Redisson's locks, with watchdog renewal and the default pool of 64 connections. */
public final class RedissonLockClient implements LockClient {
  private final RedisEndpoint endpoint;
  private final List<RedissonClient> clients;
  private final RedissonClient firstClient;
  private final AtomicLong lastAsyncOwnerId = new AtomicLong();
  private @Nullable RedissonClient backgroundClient;

  public RedissonLockClient(RedisEndpoint endpoint) {
    this.endpoint = endpoint;
    List<String> urls = endpoint.getUrls();
    clients =
        switch (endpoint.mode()) {
          case "cluster" ->
              List.of(createClient(config -> config.useClusterServers().setNodeAddresses(urls)));
          case "master-replica" ->
              List.of(
                  createClient(
                      config ->
                          config
                              .useMasterSlaveServers()
                              .setMasterAddress(urls.getFirst())
                              .addSlaveAddress(urls.getLast())));
          default ->
              urls.stream()
                  .map(url -> createClient(config -> config.useSingleServer().setAddress(url)))
                  .toList();
        };
    firstClient = clients.getFirst();
  }

  @Override
  public LockExecutor createExecutor(LockKind kind, List<String> keys) {
    String key = keys.getFirst();
    return switch (kind) {
      case EXCLUSIVE ->
          JavaLocks.createExecutor(
              keys.size() == 1
                  ? getExclusiveLock(key)
                  : firstClient.getMultiLock(
                      keys.stream().map(this::getExclusiveLock).toArray(RLock[]::new)));
      case FAIR -> JavaLocks.createExecutor(firstClient.getFairLock(key));
      case READ -> JavaLocks.createExecutor(firstClient.getReadWriteLock(key).readLock());
      case WRITE -> JavaLocks.createExecutor(firstClient.getReadWriteLock(key).writeLock());
      case SEMAPHORE -> createSemaphoreExecutor(firstClient.getPermitExpirableSemaphore(key));
    };
  }

  @Override
  public AsyncLockExecutor createAsyncExecutor(String key) {
    RLock lock = firstClient.getLock(key);
    long ownerId = lastAsyncOwnerId.incrementAndGet();
    return criticalSection ->
        lock.lockAsync(ownerId)
            .thenCompose(
                unused -> {
                  criticalSection.run();
                  return lock.unlockAsync(ownerId);
                });
  }

  @Override
  public boolean isFree(String key) {
    return JavaLocks.isFree(getExclusiveLock(key));
  }

  /** Uses a second client, because the watchdog lease is configured per client. */
  @Override
  public void acquireBackgroundLock(String key) {
    if (backgroundClient == null) {
      backgroundClient =
          createClient(
              config ->
                  config
                      .setLockWatchdogTimeout(BACKGROUND_LEASE.toMillis())
                      .useSingleServer()
                      .setAddress(endpoint.getUrls().getFirst()));
    }
    backgroundClient.getLock(key).lock();
  }

  @SuppressWarnings({"deprecation", "removal"}) // RedissonRedLock has no replacement.
  private RLock getExclusiveLock(String key) {
    return clients.size() == 1
        ? firstClient.getLock(key)
        : new RedissonRedLock(
            clients.stream().map(client -> client.getLock(key)).toArray(RLock[]::new));
  }

  private static LockExecutor createSemaphoreExecutor(RPermitExpirableSemaphore semaphore) {
    semaphore.trySetPermits(PERMIT_COUNT);
    return criticalSection -> {
      String permitId = semaphore.acquire(15, SECONDS);
      try {
        criticalSection.run();
      } finally {
        semaphore.release(permitId);
      }
    };
  }

  private static RedissonClient createClient(Consumer<Config> serverConfigurer) {
    Config config = new Config().setCodec(StringCodec.INSTANCE);
    serverConfigurer.accept(config);
    return Redisson.create(config);
  }
}
