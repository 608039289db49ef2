package dev.latchkey.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.RedisDeployment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** Two nodes on one store, which must be empty again after each test. */
@Timeout(120)
abstract class ContractTestBase {
  static final LockRequest KEY = LockRequest.of("k");

  /** A store under test. */
  interface Store {
    LockManager getManager(ManagerFixture managers);

    /** Returns the keys in the store, except its metadata. */
    List<String> listRemainingKeys(LockManager manager);
  }

  @AutoClose final ManagerFixture managers = new ManagerFixture();
  final LockManager firstManager;
  final LockManager secondManager;

  private final Store store;

  ContractTestBase(Store store) {
    this.store = store;
    this.firstManager = store.getManager(managers);
    this.secondManager = store.getManager(managers);
  }

  @AfterEach
  void assertStoreIsEmpty() {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(() -> assertThat(store.listRemainingKeys(firstManager)).isEmpty());
  }

  /** Starts an acquisition, and sleeps so that its request reaches the queue. */
  static CompletableFuture<LockHandle> startWaiter(LockManager manager, LockRequest request) {
    CompletableFuture<LockHandle> waiter =
        manager.acquireAsync(request.waitFor(ofSeconds(60))).toCompletableFuture();
    ManagerFixture.sleep(ofMillis(100));
    assertThat(waiter).isNotDone();
    return waiter;
  }

  static Store createInMemoryStore() {
    return new Store() {
      private LockManager sharedManager;

      @Override
      public LockManager getManager(ManagerFixture managers) {
        sharedManager =
            sharedManager == null ? managers.openManager("unused", "store=memory") : sharedManager;
        return sharedManager;
      }

      @Override
      public List<String> listRemainingKeys(LockManager manager) {
        return Stream.of("k", "a", "b", "c")
            .filter(key -> !ManagerFixture.isKeyFree(manager, key))
            .toList();
      }
    };
  }

  static Store createRedisStore(RedisDeployment redis) {
    return new Store() {
      @Override
      public LockManager getManager(ManagerFixture managers) {
        return managers.connectManager(redis);
      }

      @Override
      public List<String> listRemainingKeys(LockManager manager) {
        return redis.listKeys();
      }
    };
  }
}
