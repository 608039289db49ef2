package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Nodes that still use another lock on the same name. */
class MigrationTest extends SingleServerTestBase {
  private final LockManager manager = managers.connectManager(redis.getAddress());

  private RedissonClient connectRedisson() {
    Config config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(1);
    config.useSingleServer().setAddress(redis.getAddress()).setConnectionMinimumIdleSize(1);
    return Redisson.create(config);
  }

  @Test
  void excludesUnprefixedRLockWithEmptyPrefix() {
    LockManager unprefixed = managers.connectManager(redis.getAddress(), "prefix=");
    RedissonClient redisson = connectRedisson();
    try {
      RLock redissonLock = redisson.getLock("wallet:7");
      assertThat(redissonLock.tryLock()).isTrue();
      assertThat(isKeyFree(unprefixed, "wallet:7")).isFalse();
      redissonLock.unlock();

      unprefixed.run(
          ManagerFixture.createNoWaitRequest("wallet:7"),
          () -> assertThat(redissonLock.tryLock()).isFalse());
    } finally {
      redisson.shutdown();
    }
  }

  @Test
  void excludesRedissonLockInBothDirections() {
    RedissonClient redisson = connectRedisson();
    try {
      RLock foreignLock = redisson.getLock("lock:k");
      assertMutualExclusion(foreignLock::tryLock, foreignLock::unlock);
    } finally {
      redisson.shutdown();
    }
  }

  @Test
  void excludesSetNxLockInBothDirections() {
    assertMutualExclusion(
        () -> redis.sendCommand("SET", "lock:k", "theirs", "NX", "PX", 60_000) != null,
        () ->
            redis.sendCommand(
                "EVAL",
                "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1])"
                    + " end",
                1,
                "lock:k",
                "theirs"));
  }

  private void assertMutualExclusion(BooleanSupplier foreignTryLock, Runnable foreignUnlock) {
    manager.run(KEY, () -> assertThat(foreignTryLock.getAsBoolean()).isFalse());

    List<Long> delaysNanos = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      assertThat(foreignTryLock.getAsBoolean()).isTrue();
      assertThat(isKeyFree(manager, "k")).isFalse();
      CompletableFuture<LockHandle> waiter = ContractTestBase.startWaiter(manager, KEY);
      long releasedNanos = System.nanoTime();
      foreignUnlock.run();
      waiter.join().close();
      delaysNanos.add(System.nanoTime() - releasedNanos);
    }

    assertThat(Duration.ofNanos(delaysNanos.stream().sorted().toList().get(2)))
        .isLessThan(ofMillis(300));
  }
}
