package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.getAdmin;
import static dev.latchkey.redis.ManagerFixture.getQueryService;
import static dev.latchkey.redis.ManagerFixture.listAllLocks;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.ReplicatedDeployment;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The admin interface with failed nodes, failed servers and foreign locks. */
class AdminFaultsTest extends SingleServerTestBase {
  @Test
  void listsForeignLocksAndNeverRevokesThem() throws StoreException {
    LockManager operator = managers.connectManager(redis.getAddress());
    redis.sendCommand("SET", "lock:plain", "its-secret", "PX", 60_000);
    redis.sendCommand("HSET", "lock:rlock", "uuid:1", 1);
    redis.sendCommand("SET", "elsewhere", 1);

    List<LockState> locks = listAllLocks(operator, "", 10);

    assertThat(locks)
        .extracting(
            LockState::key,
            LockState::mode,
            lock -> lock.holders().getFirst().expiresInMillis() != null)
        .containsExactlyInAnyOrder(
            tuple("plain", "foreign", true), tuple("rlock", "foreign", false));
    assertThat(locks.toString()).doesNotContain("its-secret");
    assertThat(getQueryService(operator).revokeHolder("plain", 0, true, "test")).isEmpty();
    assertThat(redis.listKeys()).hasSize(3);
  }

  @Test
  void escapesGlobCharactersInPrefix() throws StoreException {
    LockManager globManager = managers.connectManager(redis.getAddress(), "prefix=[a*]:");
    globManager.acquire(KEY);
    redis.sendCommand("SET", "a:other", 1);

    assertThat(listAllLocks(globManager, "", 10)).extracting(LockState::key).containsExactly("k");
  }

  @Test
  void keepsRevokedKeyOfPartitionedHolderUntilLeaseExpires() throws StoreException {
    LockManager operator = managers.connectManager(redis.getAddress());
    LockHandle held = managers.connectManager(proxy.getAddress()).acquire(KEY.lease(ofSeconds(5)));
    proxy.partition();

    assertThat(getQueryService(operator).revokeHolder("k", held.token(), false, "test"))
        .isPresent();

    await()
        .untilAsserted(
            () ->
                assertThat(getQueryService(operator).findLock("k").orElseThrow().holders())
                    .extracting(LockState.Holder::state, LockState.Holder::responding)
                    .containsExactly(tuple("revoked", false)));
    try (LockHandle next = operator.acquire(KEY.waitFor(ofSeconds(30)))) {
      assertThat(held.isHeld()).isFalse();
    }
  }

  @Test
  void freesKeyOfPartitionedHolderOnImmediateRevocation() throws StoreException {
    LockManager operator = managers.connectManager(redis.getAddress());
    LockHandle held = managers.connectManager(proxy.getAddress()).acquire(KEY.lease(ofMinutes(5)));
    proxy.partition();

    getQueryService(operator).revokeHolder("k", held.token(), false, "test");
    assertThat(ManagerFixture.isKeyFree(operator, "k")).isFalse();
    getQueryService(operator).revokeHolder("k", held.token(), true, "test");

    assertThat(ManagerFixture.isKeyFree(operator, "k")).isTrue();
  }

  @Test
  void detectsRevocationAtRenewalAndOmitsRespondingWhenChannelsAreDenied() throws StoreException {
    redis.sendCommand(
        "ACL", "SETUSER", "shop", "on", ">pw", "resetchannels", "~lock:*", "+@all", "-@dangerous");
    LockManager manager =
        managers.connectManager(redis.getAddress(), "redis.username=shop", "redis.password=pw");
    LockHandle held = manager.acquire(KEY.lease(ofSeconds(3)));

    assertThat(listAllLocks(manager, "", 10).getFirst().holders().getFirst().responding()).isNull();
    assertThat(getAdmin(manager).startHealthCheck().get().servers().getFirst().disabledChecks())
        .anyMatch(check -> check.contains("eviction"));
    getQueryService(manager).revokeHolder("k", held.token(), false, "test");

    assertThat(held.whenLost()).succeedsWithin(ofSeconds(10));
    assertThatThrownBy(held::ensureHeld).hasMessageContaining("revoked");
    awaitNoKeys();
  }

  @Test
  void reportsEachGrantFailureInHealthCheck() {
    LockManager manager =
        managers.connectManager(redis.getAddress(), "redis.restart-grace=2s", "redis.timeout=1m");

    redis.sendCommand("CONFIG", "SET", "maxmemory", "1");
    awaitHealthReason(manager, "OOM");
    redis.sendCommand("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru");
    awaitHealthReason(manager, "allkeys-lru");
    redis.suspend();
    assertTimeout(ofSeconds(10), () -> awaitHealthReason(manager, "did not respond within 800ms"));
    redis.kill();
    awaitHealthReason(manager, "Connection refused");
    assertThatThrownBy(() -> listAllLocks(manager, "", 10)).isInstanceOf(StoreException.class);
    redis.restartEmpty();
    awaitHealthReason(manager, "restart-grace");
    await().until(() -> getAdmin(manager).startHealthCheck().get().reason() == null);
  }

  @Test
  void listsWaitersDuringRestartGrace() {
    LockManager manager = managers.connectManager(redis.getAddress());
    redis.restartEmpty();
    var unused = manager.acquireAsync(KEY.waitFor(ofMinutes(1)));

    await()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(listAllLocks(manager, "k", 10))
                    .extracting(LockState::mode, LockState::waiterCount)
                    .containsExactly(tuple("none", 1)));
  }

  @Test
  void listsRevokesAndStaysHealthyWithOneQuorumServerDown() throws Exception {
    try (RedisDeployment quorum = new IndependentServersDeployment(3)) {
      LockManager operator = managers.connectManager(quorum);
      LockHandle held = managers.connectManager(quorum).acquire(LockRequest.of("a", "b", "c"));
      await().until(() -> quorum.listKeys().size() == 9);
      quorum.getServers().getFirst().suspend();

      await()
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                assertThat(listAllLocks(operator, "", 2))
                    .extracting(LockState::key)
                    .containsExactlyInAnyOrder("a", "b", "c");
                StoreHealth health = getAdmin(operator).startHealthCheck().get();
                assertThat(health.reason()).isNull();
                assertThat(health.servers())
                    .filteredOn(server -> server.reason() != null)
                    .hasSize(1);
              });
      assertThat(getQueryService(operator).revokeHolder("b", held.token("b"), false, "test"))
          .isPresent();
      assertThat(held.whenLost()).succeedsWithin(ofSeconds(30));

      quorum.getServers().getLast().kill();
      assertThatThrownBy(() -> listAllLocks(operator, "", 2)).isInstanceOf(StoreException.class);
      assertThat(getAdmin(operator).startHealthCheck().get().reason()).isNotNull();
    }
  }

  @Test
  void listsQuorumLocksThatReachServerAfterItsScan() throws Exception {
    try (RedisServer second = new RedisServer();
        RedisServer third = new RedisServer()) {
      String otherAddresses = "," + second.getAddress() + "," + third.getAddress();
      LockManager holder =
          managers.connectManager(proxy.getAddress() + otherAddresses, "redis.mode=quorum");
      LockManager operator =
          managers.connectManager(redis.getAddress() + otherAddresses, "redis.mode=quorum");
      listAllLocks(operator, "", 1);
      proxy.requests.pause();
      try (LockHandle held = holder.acquire(LockRequest.of("a", "b", "c"))) {
        List<LockState> listedLocks = new ArrayList<>();
        String cursor = null;
        do {
          var page = getQueryService(operator).listLocks("", 1, cursor);
          listedLocks.addAll(page.locks());
          cursor = page.next();
          proxy.requests.resume();
          await().pollInterval(ofMillis(1)).until(() -> redis.listKeys().size() == 3);
        } while (cursor != null);

        assertThat(listedLocks).extracting(LockState::key).containsOnly("a", "b", "c");
      }
    }
  }

  @Test
  void listsHashWithHolderLikeFieldsAsForeign() throws StoreException {
    redis.sendCommand("HSET", "lock:a", "v1:2:x", "hello");
    redis.sendCommand("HSET", "lock:b", "v1:1:u:x:1", "42");

    assertThat(listAllLocks(managers.connectManager(redis.getAddress()), "", 10))
        .extracting(LockState::mode)
        .containsExactly("foreign", "foreign");
    assertThat(redis.listKeys()).hasSize(2);
  }

  @Test
  void revokesAnyOfThousandsOfReaders() throws StoreException {
    LockManager manager = managers.connectManager(redis.getAddress(), "lease=5m");
    List<LockHandle> readers =
        Stream.generate(() -> manager.acquireAsync(KEY.shared()).toCompletableFuture())
            .limit(3_000)
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();

    assertThat(listAllLocks(manager, "", 10).getFirst())
        .extracting(LockState::holderCount, lock -> lock.holders().size())
        .containsExactly(3_000, 20);
    for (LockHandle reader : readers.subList(0, 10)) {
      assertThat(getQueryService(manager).revokeHolder("k", reader.token(), false, "test"))
          .isPresent();
    }

    await().untilAsserted(() -> assertThat(readers).filteredOn(LockHandle::isHeld).hasSize(2_990));
  }

  @Test
  void listsAndRevokesQuorumLockThatOneServerLost() throws Exception {
    try (RedisDeployment quorum = new IndependentServersDeployment(3)) {
      LockManager manager = managers.connectManager(quorum, "lease=5m");
      LockManager contender = managers.connectManager(quorum, "lease=5m");
      for (RedisServer server : quorum.getServers()) {
        await().until(() -> quorum.listKeys().isEmpty());
        LockHandle held = manager.acquire(KEY);
        await().until(() -> quorum.listKeys().size() == 3);
        // As in its restart grace, this server has only the queue.
        server.sendCommand("DEL", "lock:k");
        server.sendCommand(
            "ZADD", "lock:\u0001queue:k", 1, "v1:1:u:gone:1", -Long.MAX_VALUE, "!v1:1:u:gone:1");

        assertThat(listAllLocks(contender, "", 10))
            .flatExtracting(LockState::holders)
            .extracting(LockState.Holder::token)
            .containsExactly("" + held.token());
        await()
            .until(
                () ->
                    getQueryService(contender)
                        .revokeHolder("k", held.token(), false, "test")
                        .isPresent());

        assertThat(held.whenLost()).succeedsWithin(ofSeconds(30));
        server.sendCommand("DEL", "lock:\u0001queue:k");
      }
    }
  }

  @Test
  void reportsMissingReplicaAckInHealthCheck() throws Exception {
    try (RedisDeployment deployment = new ReplicatedDeployment("master-replica", 1, false)) {
      LockManager manager = managers.connectManager(deployment, "redis.replicas=1");
      deployment.getServers().getLast().suspend();

      awaitHealthReason(manager, "acknowledgements");
    }
  }

  @Test
  void reportsDuplicateQuorumServerAsUnhealthy() {
    try (RedisServer third = new RedisServer()) {
      awaitHealthReason(
          managers.openManager(
              redis.getAddress() + "," + proxy.getAddress() + "," + third.getAddress(),
              "redis.mode=quorum"),
          "are one server");
    }
  }

  private static void awaitHealthReason(LockManager manager, String reason) {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(
            () -> assertThat(getAdmin(manager).startHealthCheck().get().reason()).contains(reason));
  }
}
