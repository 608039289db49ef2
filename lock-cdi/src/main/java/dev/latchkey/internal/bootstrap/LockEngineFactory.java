package dev.latchkey.internal.bootstrap;

import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisMode;
import dev.latchkey.internal.engine.EngineLocalLocks;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.redis.admin.AdminOperations;
import dev.latchkey.internal.redis.admin.RedisLockAdmin;
import dev.latchkey.internal.redis.pipeline.DuplicateServerDetector;
import dev.latchkey.internal.redis.pipeline.OperationRouter;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.store.QuorumLockStore;
import dev.latchkey.internal.redis.store.RedisLockStore;
import dev.latchkey.internal.redis.transport.DependencyVersionCheck;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.redis.transport.RedissonTransport;
import dev.latchkey.internal.store.LocalLocks;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.memory.InMemoryLockAdmin;
import dev.latchkey.internal.store.memory.InMemoryLockStore;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SystemScheduler;
import java.util.ArrayList;
import java.util.List;

/** Creates the store that a configuration selects, with its engine and admin interface. */
public final class LockEngineFactory {
  private LockEngineFactory() {}

  /**
   * Returns an engine that has not connected yet; see {@link LockEngine#connect}.
   *
   * @throws IllegalArgumentException if one of the application's libraries is too old
   */
  public static ManagedEngine createEngine(ManagerConfig config) {
    RedisConfig redis = config.redis();
    return redis == null ? createInMemoryEngine(config) : createRedisEngine(config, redis);
  }

  private static ManagedEngine createInMemoryEngine(ManagerConfig config) {
    Scheduler scheduler = new SystemScheduler();
    InMemoryLockStore store = new InMemoryLockStore(scheduler);
    LockEngine engine = new LockEngine(config.managerName(), config.defaults(), store, scheduler);
    return new ManagedEngine(
        config, engine, new InMemoryLockAdmin(store, new EngineLocalLocks(engine)));
  }

  private static ManagedEngine createRedisEngine(ManagerConfig config, RedisConfig redis) {
    DependencyVersionCheck.checkVersions();
    Scheduler scheduler = new SystemScheduler();
    // The servers of a quorum share one layout, so that an attempt has the same name on each.
    KeyLayout layout = new KeyLayout(redis.keyPrefix(), redis.isRecoveryEnabled());
    DuplicateServerDetector duplicateDetector = new DuplicateServerDetector(redis);
    boolean quorum = redis.mode() == RedisMode.QUORUM;
    List<RedisConfig> deployments =
        quorum ? redis.servers().stream().map(redis::withSingleServer).toList() : List.of(redis);
    List<RedisLockStore> stores = new ArrayList<>();
    List<AdminOperations> adminOperations = new ArrayList<>();
    for (RedisConfig deployment : deployments) {
      RedisTransport transport = new RedissonTransport(deployment, scheduler);
      OperationRouter router =
          new OperationRouter(deployment, scheduler, transport, layout, duplicateDetector);
      stores.add(new RedisLockStore(deployment, layout, router, scheduler));
      adminOperations.add(new AdminOperations(deployment, layout, router));
    }
    LockStore store =
        quorum ? new QuorumLockStore(stores, scheduler, duplicateDetector) : stores.getFirst();
    LockEngine engine = new LockEngine(config.managerName(), config.defaults(), store, scheduler);
    LocalLocks localLocks = new EngineLocalLocks(engine);
    return new ManagedEngine(
        config,
        engine,
        new RedisLockAdmin(
            store, adminOperations, layout, duplicateDetector, scheduler, localLocks));
  }
}
