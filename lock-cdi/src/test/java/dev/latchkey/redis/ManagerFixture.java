package dev.latchkey.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.admin.LockQueryService;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Opens managers for a test, and closes them after it. Accessed only on the test thread. */
public final class ManagerFixture implements AutoCloseable {
  private final List<RedisLockManager> openManagers = new ArrayList<>();

  /** Opens a manager. Each of {@code settings} is {@code name=value} under {@code lock.}. */
  RedisLockManager openManager(String address, String... settings) {
    Map<String, String> config =
        new HashMap<>(Map.of("lock.redis.address", address, "lock.shutdown-timeout", "0", "lock.redis.trust-empty-store", "true"));
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      config.put("lock." + parts[0], parts[1]);
    }
    RedisLockManager manager = RedisLockManager.open(config);
    openManagers.add(manager);
    return manager;
  }

  /** Opens a manager and waits until it has connected to the store. */
  public RedisLockManager connectManager(String address, String... settings) {
    RedisLockManager manager = openManager(address, settings);
    manager.acquire(LockRequest.of("connected").waitFor(ofSeconds(30))).close();
    return manager;
  }

  /** Connects to {@code deployment}. {@code settings} override its settings. */
  RedisLockManager connectManager(RedisDeployment deployment, String... settings) {
    return connectManager("", mergeSettings(deployment, settings));
  }

  RedisLockManager openManager(RedisDeployment deployment, String... settings) {
    return openManager("", mergeSettings(deployment, settings));
  }

  private static String[] mergeSettings(RedisDeployment deployment, String... settings) {
    return Stream.concat(
            deployment.getSettings().entrySet().stream()
                .map(setting -> setting.toString().substring("lock.".length())),
            Stream.of(settings))
        .toArray(String[]::new);
  }

  static String joinAddresses(RedisServer... servers) {
    return Arrays.stream(servers).map(RedisServer::getAddress).collect(Collectors.joining(", "));
  }

  static LockQueryService getQueryService(LockManager manager) {
    return new LockQueryService(getAdmin(manager));
  }

  static LockAdmin getAdmin(LockManager manager) {
    return ((RedisLockManager) manager).getManagedEngine().admin();
  }

  /** Reads all pages of the listing. */
  static List<LockState> listAllLocks(LockManager manager, String prefix, int limit)
      throws StoreException {
    List<LockState> locks = new ArrayList<>();
    String cursor = null;
    do {
      LockQueryService.Listing page = getQueryService(manager).listLocks(prefix, limit, cursor);
      assertThat(page.locks()).hasSizeLessThanOrEqualTo(limit);
      locks.addAll(page.locks());
      cursor = page.next();
    } while (cursor != null);
    return locks;
  }

  public static LockRequest createNoWaitRequest(String... keys) {
    return LockRequest.of(keys).waitFor(Duration.ZERO);
  }

  public static boolean isKeyFree(LockManager manager, String key) {
    // On another thread, which is in no scope.
    return runInBackground(
            () -> {
              Optional<LockHandle> handle = manager.tryAcquire(createNoWaitRequest(key));
              handle.ifPresent(LockHandle::close);
              return handle.isPresent();
            })
        .join();
  }

  static <T> CompletableFuture<T> runInBackground(Callable<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread.ofVirtual()
        .start(
            () -> {
              try {
                result.complete(task.call());
              } catch (Throwable e) {
                result.completeExceptionally(e);
              }
            });
    return result;
  }

  /** Runs {@code task} on {@code threadCount} virtual threads, and propagates their exceptions. */
  public static void runConcurrently(int threadCount, IntConsumer task) {
    IntStream.range(0, threadCount)
        .mapToObj(
            i ->
                runInBackground(
                    () -> {
                      task.accept(i);
                      return i;
                    }))
        .toList()
        .forEach(CompletableFuture::join);
  }

  static void sleep(Duration duration) {
    try {
      Thread.sleep(duration);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    openManagers.forEach(RedisLockManager::close);
  }
}
