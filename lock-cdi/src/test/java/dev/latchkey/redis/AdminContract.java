package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.getAdmin;
import static dev.latchkey.redis.ManagerFixture.getQueryService;
import static dev.latchkey.redis.ManagerFixture.listAllLocks;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreHealth;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Listing and revoking another node's locks, and the health check. */
abstract class AdminContract extends ContractTestBase {
  private static final List<String> SPECIAL_KEYS =
      List.of(
          "a*b",
          "a?b",
          "a[b]",
          "a\\b",
          "aXb",
          "}{",
          "{tag}",
          "line\nbreak",
          "\"'<b>",
          "ключ 鍵 🔑",
          "\u0001store",
          "\u0001queue:x",
          " a b ");

  AdminContract(Store store) {
    super(store);
  }

  @Test
  void listsHolderAndLocallyQueuedWaiters() {
    LockHandle handle = firstManager.acquire(KEY);
    List<CompletableFuture<?>> waiters =
        Stream.of(firstManager, firstManager, secondManager, secondManager, secondManager)
            .<CompletableFuture<?>>map(
                manager ->
                    manager
                        .acquireAsync(KEY.waitFor(ofSeconds(60)))
                        .thenAccept(LockHandle::close)
                        .toCompletableFuture())
            .toList();

    await()
        .untilAsserted(
            () -> {
              LockState lock = listAllLocks(secondManager, "k", 10).getFirst();
              LockState.Holder holder = lock.holders().getFirst();
              assertThat(lock.mode()).isEqualTo("exclusive");
              assertThat(lock.holderCount()).isOne();
              assertThat(lock.waiterCount()).isEqualTo(5);
              assertThat(lock.waiters())
                  .extracting(LockState.Waiter::node)
                  .containsOnly(LockAdmin.getNodeName());
              assertThat(holder.node()).isEqualTo(LockAdmin.getNodeName());
              assertThat(holder.token()).isEqualTo("" + handle.token());
              assertThat(holder.responding()).isTrue();
              assertThat(holder.expiresInMillis()).isBetween(1L, 15_000L);
              assertThat(Instant.parse(holder.since()))
                  .isBetween(Instant.now().minusSeconds(60), Instant.now());
            });

    handle.close();
    waiters.forEach(CompletableFuture::join);
  }

  @Test
  void paginatesAllKeysAndMatchesPrefixLiterally() throws StoreException {
    List<String> keys =
        Stream.concat(SPECIAL_KEYS.stream(), IntStream.range(0, 60).mapToObj(i -> "n:" + i))
            .toList();
    try (LockHandle handle = firstManager.acquire(LockRequest.of(keys))) {
      for (int limit : List.of(1_000, 7, 1)) {
        assertThat(listAllLocks(secondManager, "", limit))
            .extracting(LockState::key)
            .containsAll(keys)
            .hasSizeLessThan(2 * keys.size());
      }
      assertThat(listAllLocks(secondManager, "n:", 1_000)).hasSize(60);
      for (String key : SPECIAL_KEYS) {
        assertThat(listAllLocks(secondManager, key, 100))
            .extracting(LockState::key)
            .containsExactly(key);
        assertThat(getQueryService(secondManager).findLock(key)).isPresent();
      }
      assertThat(listAllLocks(secondManager, "*", 100)).isEmpty();
      assertThat(listAllLocks(secondManager, ":1", 100)).isEmpty();
      assertThat(getQueryService(secondManager).findLock("a*")).isEmpty();
    }
  }

  @Test
  void rejectsInvalidCursor() {
    for (String cursor : List.of("0", "invalid", "%%%")) {
      assertThatThrownBy(() -> getQueryService(secondManager).listLocks("", 10, cursor))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void notifiesRevokedHolderAndIgnoresItsStaleToken(boolean immediately) throws StoreException {
    // A long lease, so that the holder cannot detect the revocation through a renewal.
    LockHandle handle = firstManager.acquire(KEY.lease(ofMinutes(5)));
    CompletableFuture<LockHandle> waiter = startWaiter(secondManager, KEY);

    assertThat(
            getQueryService(secondManager)
                .revokeHolder("k", handle.token() + 4_096_000_000L, immediately, "test"))
        .isEmpty();
    assertThat(
            getQueryService(secondManager)
                .revokeHolder("k", handle.token(), immediately, "night\nshift"))
        .isPresent();

    assertThat(handle.whenLost()).succeedsWithin(ofSeconds(30));
    assertThatThrownBy(handle::ensureHeld).hasMessageContaining("revoked by \"night\\u000ashift\"");
    try (LockHandle next = waiter.join()) {
      assertThat(getQueryService(secondManager).revokeHolder("k", handle.token(), true, "test"))
          .isEmpty();
      handle.close();
      assertThat(next.isHeld()).isTrue();
      assertThat(ManagerFixture.isKeyFree(firstManager, "k")).isFalse();
    }
  }

  @Test
  void revokesOneReaderWithoutAffectingOthers() throws StoreException {
    LockHandle first = firstManager.acquire(KEY.shared());
    try (LockHandle second = firstManager.acquire(KEY.shared())) {
      assertThat(getQueryService(secondManager).findLock("k").orElseThrow())
          .extracting(LockState::mode, LockState::holderCount)
          .containsExactly("shared", 2);

      getQueryService(secondManager).revokeHolder("k", first.token(), false, "test");

      assertThat(first.whenLost()).succeedsWithin(ofSeconds(30));
      assertThat(second.isHeld()).isTrue();
    }
  }

  @Test
  void listsAndRevokesKeyKeptByHoldAtLeast() throws StoreException {
    LockHandle closedHandle = firstManager.acquire(KEY.holdAtLeast(ofMinutes(5)));
    closedHandle.close();

    await()
        .untilAsserted(
            () ->
                assertThat(getQueryService(secondManager).findLock("k").orElseThrow().holders())
                    .extracting(LockState.Holder::state)
                    .containsExactly("kept"));
    assertThat(
            getQueryService(secondManager).revokeHolder("k", closedHandle.token(), false, "test"))
        .isPresent();

    secondManager.acquire(KEY).close();
  }

  @Test
  void reportsHealthyStore() {
    await()
        .untilAsserted(
            () -> {
              StoreHealth health = getAdmin(secondManager).startHealthCheck().get();
              assertThat(health.reason()).isNull();
              assertThat(health.servers())
                  .allSatisfy(
                      server -> {
                        assertThat(server.latencyMillis()).isPositive();
                        assertThat(server.pool().open()).isBetween(1, server.pool().max());
                        assertThat(server.replicas())
                            .isGreaterThanOrEqualTo(server.acknowledgements());
                      });
            });
  }
}
