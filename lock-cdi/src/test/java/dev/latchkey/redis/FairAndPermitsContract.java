package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.getQueryService;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fair locks and semaphores. They need a single queue, which a quorum does not have. */
abstract class FairAndPermitsContract extends ContractTestBase {
  FairAndPermitsContract(Store store) {
    super(store);
  }

  @Test
  void grantsFairWaitersInArrivalOrderBeyondQueueTtl() {
    LockHandle holder = firstManager.acquire(KEY);
    List<CompletableFuture<LockHandle>> waiters =
        IntStream.range(0, 8)
            .mapToObj(i -> startWaiter(i % 3 == 0 ? firstManager : secondManager, KEY.fair()))
            .toList();
    // Longer than the TTL of a queue entry.
    sleep(ofSeconds(4));

    holder.close();
    runConcurrently(8, i -> waiters.get(i).join().close());

    assertThat(waiters.stream().map(waiter -> waiter.join().token()).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void handOffDoesNotOvertakeFairWaiter() {
    LockHandle holder = secondManager.acquire(KEY);
    CompletableFuture<LockHandle> first = startWaiter(firstManager, KEY);
    CompletableFuture<LockHandle> fairWaiter = startWaiter(secondManager, KEY.fair());
    CompletableFuture<LockHandle> last = startWaiter(firstManager, KEY);
    var unused = first.thenAccept(LockHandle::close);

    holder.close();

    try (LockHandle second = fairWaiter.join()) {
      assertThat(last).isNotDone();
    }
    last.join().close();
  }

  @Test
  void holderCountReachesButNeverExceedsPermits() {
    AtomicInteger activeCount = new AtomicInteger();
    AtomicInteger maxActiveCount = new AtomicInteger();

    runConcurrently(
        120,
        i ->
            (i % 2 == 0 ? firstManager : secondManager)
                .run(
                    KEY.permits(3).waitForever(),
                    () -> {
                      maxActiveCount.accumulateAndGet(activeCount.incrementAndGet(), Math::max);
                      sleep(ofMillis(10));
                      activeCount.decrementAndGet();
                    }));

    assertThat(maxActiveCount).hasValue(3);
  }

  @Test
  void rejectsPermitMismatch() {
    try (LockHandle first = firstManager.acquire(KEY.permits(2));
        LockHandle second = firstManager.acquire(KEY.permits(2))) {
      assertThat(secondManager.tryAcquire(createNoWaitRequest("k").permits(2))).isEmpty();
      assertThatThrownBy(() -> secondManager.tryAcquire(KEY.permits(5)))
          .isExactlyInstanceOf(LockException.class)
          .hasMessageContainingAll("one of 5 permits", "one of 2 permits");
      assertThatThrownBy(() -> secondManager.acquire(KEY)).isExactlyInstanceOf(LockException.class);
    }
    secondManager.acquire(createNoWaitRequest("k").permits(5)).close();
  }

  @Test
  void renewsEachPermitIndependently() {
    LockRequest permit = KEY.permits(2);
    try (LockHandle renewed = firstManager.acquire(permit.lease(ofSeconds(1)))) {
      LockHandle expiring = firstManager.acquire(permit.lease(ofMillis(300)).renew(false));

      try (LockHandle next = secondManager.acquire(permit)) {
        assertThat(expiring.isHeld()).isFalse();
        assertThat(secondManager.tryAcquire(permit.waitFor(ofMillis(1_300)))).isEmpty();
        assertThat(renewed.isHeld()).isTrue();
      }
    }
  }

  @Test
  void reentryTakesNoSecondPermit() {
    LockRequest permit = createNoWaitRequest("k").permits(2);

    firstManager.run(
        permit,
        () ->
            firstManager.run(
                permit,
                () ->
                    assertThat(
                            ManagerFixture.runInBackground(
                                    () -> secondManager.call(permit, () -> "ran"))
                                .join())
                        .isEqualTo("ran")));
  }

  @Test
  void listsPermitHoldersAndRevokesOne() throws StoreException {
    LockHandle first = firstManager.acquire(KEY.permits(2));
    LockHandle second = secondManager.acquire(KEY.permits(2));
    CompletableFuture<LockHandle> third = startWaiter(firstManager, KEY.permits(2).fair());

    await()
        .untilAsserted(
            () -> {
              LockState lock = getQueryService(secondManager).findLock("k").orElseThrow();
              assertThat(lock.mode()).isEqualTo("semaphore");
              assertThat(lock.permits()).isEqualTo(2);
              assertThat(lock.holders())
                  .extracting(LockState.Holder::token)
                  .containsExactlyInAnyOrder("" + first.token(), "" + second.token());
              assertThat(lock.waiters())
                  .extracting(LockState.Waiter::mode, LockState.Waiter::fair)
                  .containsExactly(tuple("semaphore", true));
            });
    getQueryService(secondManager).revokeHolder("k", first.token(), false, "test");

    third.join().close();
    assertThat(first.isHeld()).isFalse();
    assertThat(second.isHeld()).isTrue();
    second.close();
  }
}
