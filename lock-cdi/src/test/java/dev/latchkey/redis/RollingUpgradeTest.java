package dev.latchkey.redis;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.GsonBuilder;
import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.store.StoreException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node of the released version beside a current one, on one Redis. */
class RollingUpgradeTest extends SingleServerTestBase {
  @AutoClose private static URLClassLoader releasedClasses;

  private final LockManager currentManager = managers.connectManager(redis.getAddress());
  private ReleasedNode releasedNode;

  @BeforeAll
  static void buildReleasedVersion(@TempDir Path directory) throws Exception {
    releasedClasses = ReleasedNode.buildReleasedClasses(directory);
  }

  @BeforeEach
  void openReleasedNode() throws ClassNotFoundException {
    releasedNode =
        new ReleasedNode(
            releasedClasses,
            Map.of("lock.redis.address", redis.getAddress(), "lock.shutdown-timeout", "0"));
    releasedNode.getManager().acquire(LockRequest.of("connected").waitFor(ofSeconds(30))).close();
  }

  @AfterEach
  void closeReleasedNode() throws Exception {
    releasedNode.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyLockKindExcludesAndWakesTheOtherVersion(boolean oldVersionIsHolder) {
    LockManager holdingManager = oldVersionIsHolder ? releasedNode.getManager() : currentManager;
    LockManager waitingManager = oldVersionIsHolder ? currentManager : releasedNode.getManager();
    for (LockRequest heldRequest :
        List.of(KEY, KEY.fair(), KEY.shared(), KEY.permits(2), KEY.permits(40))) {
      LockRequest conflicting = heldRequest.getPermits() > 1 ? heldRequest : KEY;
      List<LockHandle> handles =
          Stream.generate(() -> holdingManager.acquire(heldRequest))
              .limit(heldRequest.getPermits())
              .toList();
      assertThat(waitingManager.tryAcquire(conflicting.waitFor(ZERO))).isEmpty();
      CompletableFuture<LockHandle> next =
          ContractTestBase.startWaiter(waitingManager, conflicting);

      handles.forEach(LockHandle::close);

      try (LockHandle granted = next.join()) {
        assertThat(granted.token()).isGreaterThan(handles.getFirst().token());
      }
    }
    holdingManager.run(KEY.holdAtLeast(ofMinutes(1)), () -> {});
    assertThat(waitingManager.tryAcquire(KEY.waitFor(ZERO))).isEmpty();
  }

  @Test
  void readersAndWritersOfBothVersionsNeverOverlap() {
    AtomicInteger readerCount = new AtomicInteger();
    AtomicInteger writerCount = new AtomicInteger();
    ManagerFixture.runConcurrently(
        120,
        index -> {
          boolean isWriter = index % 15 == 0;
          AtomicInteger ownCount = isWriter ? writerCount : readerCount;
          for (int call = 0; call < 10; call++) {
            (index % 2 == 0 ? currentManager : releasedNode.getManager())
                .run(
                    (isWriter ? KEY : KEY.shared()).waitFor(ofMinutes(1)),
                    () -> {
                      ownCount.incrementAndGet();
                      ManagerFixture.sleep(ofMillis(1));
                      assertThat(writerCount).hasValue(isWriter ? 1 : 0);
                      assertThat(isWriter && readerCount.get() > 0).isFalse();
                      ownCount.decrementAndGet();
                    });
          }
        });
    awaitNoKeys();
  }

  @Test
  void bothVersionsListTheSameHoldersAndWaiters() {
    currentManager.acquire(LockRequest.of("a"));
    releasedNode.getManager().acquire(LockRequest.of("b").shared());
    currentManager.run(LockRequest.of("c").holdAtLeast(ofMinutes(1)), () -> {});
    for (int count = 0; count < 3; count++) {
      var unusedReleased =
          ContractTestBase.startWaiter(releasedNode.getManager(), LockRequest.of("a"));
      var unusedCurrent = ContractTestBase.startWaiter(currentManager, LockRequest.of("b"));
    }

    await()
        .untilAsserted(
            () -> {
              String listing = maskTimes(releasedNode.listAsJson());
              assertThat(listing)
                  .isEqualTo(maskTimes(listAsJson(currentManager)))
                  .contains("\"state\":\"kept\"", "\"mode\":\"shared\"")
                  .containsPattern("(\"waiterCount\":3.*){2}")
                  .doesNotContain("\"responding\":false");
            });
  }

  @Test
  void eachVersionRevokesTheOtherBeforeItsNextRenewal() throws StoreException {
    LockHandle currentHandle = currentManager.acquire(LockRequest.of("a"));
    LockHandle releasedHandle = releasedNode.getManager().acquire(LockRequest.of("b"));

    assertThat(releasedNode.revokeHolder("a", currentHandle.token())).isTrue();
    assertThat(
            ManagerFixture.getQueryService(currentManager)
                .revokeHolder("b", releasedHandle.token(), false, "current node"))
        .isPresent();

    await().until(() -> !currentHandle.isHeld() && !releasedHandle.isHeld());
    assertThatThrownBy(currentHandle::ensureHeld)
        .hasMessageContaining("revoked by \"released node\"");
    assertThatThrownBy(releasedHandle::ensureHeld)
        .hasMessageContaining("revoked by \"current node\"");
    awaitNoKeys();
  }

  private static String listAsJson(LockManager manager) throws StoreException {
    return new GsonBuilder()
        .serializeNulls()
        .create()
        .toJson(ManagerFixture.getQueryService(manager).listLocks("", 100, null));
  }

  private static String maskTimes(String json) {
    return json.replaceAll("\"(since|ageMillis|expiresInMillis)\":[^,}]+", "\"$1\":0");
  }
}
