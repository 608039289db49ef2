package dev.latchkey.faults;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RFencedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.redisson.config.ReadMode;
import org.redisson.config.SubscriptionMode;

/**
 * Redisson's exclusive locks, with default settings except for the lease. Reads go to primaries,
 * because {@code isHeldByCurrentThread} could be stale on a replica.
 */
final class RedissonLockClient implements LockUnderTest.LockClient {
  private final RedissonClient redisson;
  private final boolean fenced;

  RedissonLockClient(Map<String, String> settings, Duration lease, boolean fenced) {
    Config config =
        new Config().setCodec(StringCodec.INSTANCE).setLockWatchdogTimeout(lease.toMillis());
    config.setLazyInitialization(true);
    String[] addresses =
        Arrays.stream(requireNonNull(settings.get("lock.redis.address")).split(",", -1))
            .map(address -> "redis://" + address)
            .toArray(String[]::new);
    switch (requireNonNull(settings.get("lock.redis.mode"))) {
      case "sentinel" -> {
        // Redisson authenticates to sentinels only if it also authenticates to the servers.
        config.setUsername("default").setPassword("any");
        config
            .useSentinelServers()
            .addSentinelAddress(addresses)
            .setMasterName(settings.get("lock.redis.sentinel-master"))
            .setSentinelUsername(settings.get("lock.redis.sentinel-username"))
            .setSentinelPassword(settings.get("lock.redis.sentinel-password"))
            .setReadMode(ReadMode.MASTER)
            .setSubscriptionMode(SubscriptionMode.MASTER);
      }
      case "cluster" ->
          config.useClusterServers().addNodeAddress(addresses).setReadMode(ReadMode.MASTER);
      default -> config.useSingleServer().setAddress(addresses[0]);
    }
    this.redisson = Redisson.create(config);
    this.fenced = fenced;
  }

  @Override
  public void close() {
    redisson.shutdown();
  }

  /** With several keys, acquires and releases each in turn, and keeps only the last. */
  @Override
  public LockUnderTest.@Nullable HeldLock tryAcquire(Workload workload, int[] keyIndexes) {
    LockUnderTest.HeldLock heldLock = null;
    for (int keyIndex : keyIndexes) {
      if (heldLock != null) {
        heldLock.release();
      }
      heldLock = tryAcquire("lock:" + Workload.formatKey(keyIndex));
      if (heldLock == null) {
        return null;
      }
    }
    return heldLock;
  }

  private LockUnderTest.@Nullable HeldLock tryAcquire(String lockName) {
    try {
      RLock lock = fenced ? redisson.getFencedLock(lockName) : redisson.getLock(lockName);
      Long token =
          lock instanceof RFencedLock fencedLock
              ? fencedLock.tryLockAndGetToken(1, SECONDS)
              : lock.tryLock(1, SECONDS) ? Long.valueOf(0) : null;
      return token == null ? null : new HeldRedissonLock(lock, token);
    } catch (InterruptedException | RuntimeException unavailable) {
      return null;
    }
  }

  private record HeldRedissonLock(RLock lock, long token) implements LockUnderTest.HeldLock {
    @Override
    public long getToken(int keyIndex) {
      return token;
    }

    @Override
    public boolean isHeld() {
      try {
        return lock.isHeldByCurrentThread();
      } catch (RuntimeException unavailable) {
        return false;
      }
    }

    @Override
    public void release() {
      try {
        lock.unlock();
      } catch (RuntimeException lostOrUnavailable) {
        // An application could not recover from this failure either.
      }
    }
  }
}
