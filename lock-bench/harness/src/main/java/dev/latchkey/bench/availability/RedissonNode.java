package dev.latchkey.bench.availability;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** A Redisson client with default settings, which locks with {@link RLock}. */
final class RedissonNode implements LockNode {
  private final RedissonClient client;

  /** Connects to the servers that the {@code lock.redis.*} properties in {@code settings} name. */
  RedissonNode(Map<String, String> settings) {
    List<String> urls =
        Arrays.stream(requireNonNull(settings.get("lock.redis.address")).split(",", -1))
            .map(address -> "redis://" + address)
            .toList();
    Config config = new Config();
    switch (requireNonNull(settings.get("lock.redis.mode"))) {
      case "cluster" -> config.useClusterServers().setNodeAddresses(urls);
      case "replicated" -> config.useReplicatedServers().setNodeAddresses(urls);
      // Redisson authenticates to sentinels only if the servers have a password too. A server
      // without one accepts any password for the default user.
      case "sentinel" ->
          config
              .setUsername("default")
              .setPassword(settings.get("lock.redis.sentinel-password"))
              .useSentinelServers()
              .setMasterName(settings.get("lock.redis.sentinel-master"))
              .setSentinelAddresses(urls);
      default -> config.useSingleServer().setAddress(urls.getFirst());
    }
    client = Redisson.create(config);
  }

  @Override
  public boolean tryRun(String key, Duration waitTimeout, Runnable onGrant)
      throws InterruptedException {
    RLock lock = client.getLock(key);
    boolean granted = lock.tryLock(waitTimeout.toMillis(), MILLISECONDS);
    if (granted) {
      onGrant.run();
      var unused = lock.unlockAsync();
    }
    return granted;
  }

  @Override
  public void acquireHeldLock(String key) {
    client.getLock(key).lock();
  }

  @Override
  public boolean isStillHeld(String key) {
    return client.getLock(key).isHeldByCurrentThread();
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
