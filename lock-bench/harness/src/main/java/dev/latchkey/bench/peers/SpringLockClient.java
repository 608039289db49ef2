package dev.latchkey.bench.peers;

import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.LockKind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Spring Integration's {@link RedisLockRegistry} on Lettuce's shared connection, which pipelines
 * all callers. The measured locks use its defaults: a 60 s expiry and no renewal.
 */
public final class SpringLockClient implements LockClient {
  private static final String REGISTRY_KEY = "bench";

  private final LettuceConnectionFactory connectionFactory;
  private final RedisLockType lockType;
  private final RedisLockRegistry registry;
  private @Nullable RedisLockRegistry backgroundRegistry;

  public SpringLockClient(RedisEndpoint endpoint, RedisLockType lockType) {
    this.lockType = lockType;
    connectionFactory =
        new LettuceConnectionFactory(RedisEndpoint.HOST, endpoint.ports().getFirst());
    connectionFactory.start();
    registry = new RedisLockRegistry(connectionFactory, REGISTRY_KEY);
    registry.setRedisLockType(lockType);
  }

  @Override
  public LockExecutor createExecutor(LockKind kind, List<String> keys) {
    return JavaLocks.createExecutor(registry.obtain(keys.getFirst()));
  }

  @Override
  public boolean isFree(String key) {
    return JavaLocks.isFree(registry.obtain(key));
  }

  /** Uses a second registry, so that the measured locks do not schedule renewals. */
  @Override
  public void acquireBackgroundLock(String key) {
    if (backgroundRegistry == null) {
      ThreadPoolTaskScheduler renewalScheduler = new ThreadPoolTaskScheduler();
      // Each renewal blocks a thread for its round trip, so a single thread is too slow under load.
      renewalScheduler.setPoolSize(8);
      renewalScheduler.initialize();
      backgroundRegistry =
          new RedisLockRegistry(connectionFactory, REGISTRY_KEY, BACKGROUND_LEASE.toMillis());
      backgroundRegistry.setRedisLockType(lockType);
      backgroundRegistry.setRenewalTaskScheduler(renewalScheduler);
    }
    backgroundRegistry.obtain(key).lock();
  }
}
