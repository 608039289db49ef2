package dev.latchkey.redis;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code lock.prefix=}, locks share the keyspace with the application's data. */
class EmptyPrefixTest extends SingleServerTestBase {
  @Test
  void listsLocksAndContendedForeignKeysButNoData() throws StoreException {
    LockManager manager = managers.connectManager(redis.getAddress(), "prefix=");
    redis.sendCommand(
        "EVAL", "for i = 1, 3000 do redis.call('SET', 'cache:' .. i, i, 'EX', 600) end", 0);
    redis.sendCommand("EVAL", "return redis.call('SET', 'binary\\255\\254', 1)", 0);
    redis.sendCommand("HSET", "user:1", "name", "Ann", "v1:name", "Ann");
    redis.sendCommand("RPUSH", "jobs", "a");
    redis.sendCommand("ZADD", "queue:scores", 1, "a");
    redis.sendCommand("SET", "foreign", "token", "PX", 600_000);
    var unused = manager.acquire(ManagerFixture.createNoWaitRequest("wallet:7"));
    var prefixedHolder = managers.connectManager(redis.getAddress()).acquire(KEY);
    var waiter =
        ManagerFixture.runInBackground(
            () -> manager.acquire(LockRequest.of("foreign").waitFor(ofMinutes(1))));
    await()
        .until(
            () ->
                ManagerFixture.getAdmin(manager).findLock("foreign", 1).orElseThrow().waiterCount()
                    == 1);
    prefixedHolder.close();

    for (int limit : List.of(1, 100)) {
      assertThat(ManagerFixture.listAllLocks(manager, "", limit))
          .extracting(LockState::key, LockState::mode)
          .containsExactlyInAnyOrder(tuple("wallet:7", "exclusive"), tuple("foreign", "foreign"));
    }
    assertThat(ManagerFixture.listAllLocks(manager, "cache:", 100)).isEmpty();
    assertThat(waiter).isNotDone();
  }

  @Test
  void reportsDataKeyAsBusyWithoutModifyingIt() {
    LockManager manager = managers.connectManager(redis.getAddress(), "prefix=");
    redis.sendCommand("HSET", "user:1", "visits", "1");
    redis.sendCommand("RPUSH", "jobs", "a");

    assertThat(ManagerFixture.isKeyFree(manager, "user:1")).isFalse();
    assertThat(ManagerFixture.isKeyFree(manager, "jobs")).isFalse();

    assertThat(redis.sendCommand("HGETALL", "user:1")).isEqualTo(List.of("visits", "1"));
    assertThat(redis.sendCommand("PTTL", "user:1")).isEqualTo(-1L);
    assertThat(redis.sendCommand("PTTL", "jobs")).isEqualTo(-1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster", "quorum"})
  void excludesListsAndWakesWaiter(String mode) throws IOException, StoreException {
    List<String> keys = List.of("wallet:7", "{tag}a", "{}b", "}c{", "\u0001store", "wake:d");
    try (RedisDeployment deployment =
            mode.equals("cluster")
                ? new ClusterDeployment(3, false, false, ofMinutes(1))
                : new IndependentServersDeployment(3);
        ManagerFixture managers = new ManagerFixture()) {
      LockManager first = managers.connectManager(deployment, "prefix=");
      LockManager second = managers.connectManager(deployment, "prefix=");
      deployment.findPrimary("cache").sendCommand("SET", "cache", "data");
      LockHandle held = first.acquire(LockRequest.of(keys));

      assertThat(keys).noneMatch(key -> ManagerFixture.isKeyFree(second, key));
      assertThat(deployment.listKeys()).contains("wallet:7");
      assertThat(ManagerFixture.listAllLocks(second, "", 2))
          .extracting(LockState::key)
          .containsExactlyInAnyOrderElementsOf(keys);

      CompletableFuture<LockHandle> waiter =
          ManagerFixture.runInBackground(
              () -> second.acquire(LockRequest.of(keys).waitFor(ofMinutes(1))));
      await().until(() -> deployment.listKeys().stream().anyMatch(key -> key.contains("queue:")));
      held.close();
      assertThat(waiter).succeedsWithin(ofSeconds(30));
    }
  }
}
