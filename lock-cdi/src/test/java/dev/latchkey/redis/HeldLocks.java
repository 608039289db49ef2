package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.getQueryService;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One held lock of every kind, and a {@code holdAtLeast} key, that must survive a fault. */
final class HeldLocks {
  private static final LockRequest JOB = LockRequest.of("job").holdAtLeast(ofMinutes(5));

  private record Grant(LockRequest request, LockHandle handle, List<Long> tokens) {}

  private final List<Grant> grants = new ArrayList<>();

  /** Acquires the locks. A quorum supports neither fair locks nor semaphores. */
  HeldLocks(LockManager holder, boolean isQuorum) {
    List<LockRequest> requests =
        new ArrayList<>(
            List.of(
                LockRequest.of("exclusive"),
                LockRequest.of("read").shared(),
                LockRequest.of("read").shared(),
                LockRequest.of("fixed").lease(ofMinutes(2)).renew(false),
                LockRequest.of("a", "b", "c", "d")));
    if (!isQuorum) {
      LockRequest permit = LockRequest.of("semaphore").permits(2);
      requests.addAll(List.of(permit, permit, LockRequest.of("fair").fair()));
    }
    for (LockRequest request : requests) {
      LockHandle handle = holder.acquire(request);
      grants.add(
          new Grant(request, handle, request.getKeys().stream().map(handle::token).toList()));
    }
    holder.run(JOB.waitFor(ofSeconds(10)), () -> {});
  }

  /** Asserts that every lock is held with its original token, and is busy for {@code rival}. */
  void assertHeld(LockManager rival) {
    for (Grant grant : grants) {
      grant.handle().ensureHeld();
      assertThat(grant.handle().whenLost().toCompletableFuture()).isNotDone();
      List<String> keys = grant.request().getKeys();
      assertThat(keys.stream().map(grant.handle()::token)).isEqualTo(grant.tokens());
      for (String key : keys) {
        assertThat(rival.tryAcquire(createConflictingRequest(grant, key).waitFor(Duration.ZERO)))
            .as("the rival's grant of %s", key)
            .isEmpty();
        // The listing has the original token only if the holder's node replies in time.
        await("the listed token of " + key)
            .dontCatchUncaughtExceptions()
            .pollDelay(Duration.ZERO)
            .until(
                () -> listHolderTokens(rival, key),
                tokens -> tokens.contains(Long.toString(grant.handle().token(key))));
      }
    }
    assertThat(rival.tryAcquire(JOB)).as("a second run of the job").isEmpty();
    rival.acquire(LockRequest.of("read").shared()).close();
  }

  /** Releases the locks, and asserts that {@code rival} acquires each with a greater token. */
  void assertReleasable(LockManager rival) {
    grants.forEach(grant -> grant.handle().close());
    for (Grant grant : grants) {
      for (String key : grant.request().getKeys()) {
        try (LockHandle next =
            rival.acquire(createConflictingRequest(grant, key).waitFor(ofSeconds(5)))) {
          assertThat(next.token()).isGreaterThan(grant.handle().token(key));
        }
      }
    }
  }

  private static LockRequest createConflictingRequest(Grant grant, String key) {
    return LockRequest.of(key).permits(grant.request().getPermits());
  }

  private static List<String> listHolderTokens(LockManager manager, String key)
      throws StoreException {
    return getQueryService(manager).findLock(key).orElseThrow().holders().stream()
        .map(LockState.Holder::token)
        .toList();
  }
}
