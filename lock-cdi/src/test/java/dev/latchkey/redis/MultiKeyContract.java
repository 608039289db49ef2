package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockInterruptedException;
import dev.latchkey.LockRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class MultiKeyContract extends ContractTestBase {
  private static final LockRequest ALL_KEYS = LockRequest.of("c", "a", "b");

  MultiKeyContract(Store store) {
    super(store);
  }

  @Test
  void locksEachKeyWithItsOwnToken() {
    try (LockHandle handle = firstManager.acquire(ALL_KEYS)) {
      assertThat(secondManager.tryAcquire(createNoWaitRequest("b", "d"))).isEmpty();
      assertThat(isKeyFree(secondManager, "d")).isTrue();
      assertThat(Stream.of("a", "b", "c").map(handle::token)).allMatch(token -> token > 0);
      assertThatIllegalStateException().isThrownBy(handle::token);
      assertThatIllegalArgumentException().isThrownBy(() -> handle.token("d"));
    }
  }

  @Test
  void releasesAcquiredKeysOnTimeoutInterruptOrCancellation() {
    try (LockHandle holderOfB = firstManager.acquire(LockRequest.of("b"))) {
      assertThatThrownBy(() -> secondManager.acquire(ALL_KEYS.waitFor(ofMillis(100))))
          .isInstanceOfSatisfying(
              LockBusyException.class, busy -> assertThat(busy.key()).isEqualTo("b"));
      assertThat(List.of("a", "c")).allMatch(key -> isKeyFree(firstManager, key));

      CompletableFuture.delayedExecutor(100, MILLISECONDS)
          .execute(Thread.currentThread()::interrupt);
      assertThatThrownBy(() -> secondManager.acquire(ALL_KEYS))
          .isInstanceOf(LockInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
      firstManager.acquire(LockRequest.of("a", "c").waitFor(ofSeconds(2))).close();

      startWaiter(secondManager, ALL_KEYS).cancel(false);
      firstManager.acquire(LockRequest.of("a", "c").waitFor(ofSeconds(2))).close();
    }
  }

  @Test
  void appliesOneDeadlineToAllKeys() {
    try (LockHandle holderOfA =
            firstManager.acquire(LockRequest.of("a").lease(ofMillis(1_500)).renew(false));
        LockHandle holderOfC = firstManager.acquire(LockRequest.of("c"))) {
      assertThatThrownBy(() -> secondManager.acquire(ALL_KEYS.waitFor(ofSeconds(2))))
          .isInstanceOfSatisfying(
              LockBusyException.class,
              busy -> assertThat(busy.waited()).isBetween(ofSeconds(2), ofMillis(3_200)));
    }
  }

  @Test
  void overlappingKeySetsExcludeEachOtherWithoutDeadlock() {
    int[] balances = new int[6];

    runConcurrently(
        12,
        workerIndex -> {
          Random random = new Random(workerIndex);
          for (int i = 0; i < 40; i++) {
            int[] accountIndexes = random.ints(0, 6).distinct().limit(3).toArray();
            (workerIndex % 2 == 0 ? firstManager : secondManager)
                .run(
                    LockRequest.of(
                            Arrays.stream(accountIndexes)
                                .mapToObj(accountIndex -> "k" + accountIndex)
                                .toList())
                        .waitForever(),
                    () -> {
                      for (int accountIndex : accountIndexes) {
                        int previousBalance = balances[accountIndex];
                        LockSupport.parkNanos(1_000);
                        balances[accountIndex] = previousBalance + 1;
                      }
                    });
          }
        });

    assertThat(Arrays.stream(balances).sum()).isEqualTo(12 * 40 * 3);
  }

  @Test
  void reentersHeldKeyAndAcquiresRemainingKeys() {
    firstManager.run(
        LockRequest.of("b"),
        holderOfB -> {
          firstManager.run(
              ALL_KEYS, handle -> assertThat(handle.token("b")).isEqualTo(holderOfB.token()));

          assertThat(Stream.of("a", "b", "c").filter(key -> isKeyFree(secondManager, key)))
              .containsExactly("a", "c");
        });
  }

  @Test
  void reacquiresFixedLeaseThatAgedDuringWait() {
    try (LockHandle holderOfC =
            firstManager.acquire(LockRequest.of("c").lease(ofMillis(1_500)).renew(false));
        LockHandle handle = secondManager.acquire(ALL_KEYS.lease(ofSeconds(2)).renew(false))) {
      ManagerFixture.sleep(ofMillis(700));

      assertThat(handle.isHeld()).isTrue();
    }
  }

  @Test
  void reacquiresKeyLostDuringWait() {
    try (LockHandle holderOfC =
        firstManager.acquire(LockRequest.of("c").lease(ofMillis(1_500)).renew(false))) {
      secondManager.run(
          ALL_KEYS.lease(ofSeconds(1)).renew(false),
          handle -> assertThat(handle.isHeld()).isTrue());
    }
  }
}
