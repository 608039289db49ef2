package dev.latchkey.bench.peers;

import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.LockKind;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/**
 * A minimal hand-written lock: {@code SET NX PX}, polled about every millisecond, and a release
 * that checks ownership. It has no renewal, fencing token or re-entry.
 */
public final class JedisLockClient implements LockClient {
  /** The size of Redisson's pool. Jedis's default of 8 would limit its throughput. */
  private static final int POOL_SIZE = 64;

  private static final long LEASE_MILLIS = 15_000;
  private static final String KEY_PREFIX = "nx:";
  private static final SetParams SET_IF_ABSENT = SetParams.setParams().nx().px(LEASE_MILLIS);

  private final RedisClient redis;
  private final String releaseScriptSha;
  private final String ownerPrefix = UUID.randomUUID() + ":";
  private final AtomicLong attemptCount = new AtomicLong();

  public JedisLockClient(RedisEndpoint endpoint) {
    ConnectionPoolConfig poolConfig = new ConnectionPoolConfig();
    poolConfig.setMaxTotal(POOL_SIZE);
    poolConfig.setMaxIdle(POOL_SIZE);
    poolConfig.setJmxEnabled(false);
    redis =
        RedisClient.builder()
            .hostAndPort(RedisEndpoint.HOST, endpoint.ports().getFirst())
            .poolConfig(poolConfig)
            .build();
    // A lazily filled pool has almost no throughput under 1,000 virtual threads.
    redis.getPool().addObjects(POOL_SIZE);
    releaseScriptSha =
        redis.scriptLoad(
            "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1]) or 0");
  }

  @Override
  public LockExecutor createExecutor(LockKind kind, List<String> keys) {
    String key = KEY_PREFIX + keys.getFirst();
    return criticalSection -> {
      while (!tryExecuteWithLock(key, criticalSection)) {
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(500_000, 1_500_000));
      }
    };
  }

  @Override
  public boolean isFree(String key) {
    return tryExecuteWithLock(KEY_PREFIX + key, () -> {});
  }

  private boolean tryExecuteWithLock(String key, Runnable criticalSection) {
    String owner = ownerPrefix + attemptCount.incrementAndGet();
    if (redis.set(key, owner, SET_IF_ABSENT) == null) {
      return false;
    }
    try {
      criticalSection.run();
    } finally {
      redis.evalsha(releaseScriptSha, 1, key, owner);
    }
    return true;
  }
}
