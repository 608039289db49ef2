package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockInterruptedException;
import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

abstract class ExclusiveContract extends ContractTestBase {
  ExclusiveContract(Store store) {
    super(store);
  }

  @Test
  void keepsKeyBusyUntilHandleIsClosed() {
    LockHandle handle = firstManager.acquire(KEY);
    assertThat(isKeyFree(secondManager, "k")).isFalse();
    assertThat(isKeyFree(secondManager, "other")).isTrue();

    runInBackground(
            () -> {
              handle.close();
              return true;
            })
        .join();

    assertThat(handle.isHeld()).isFalse();
    assertThat(isKeyFree(secondManager, "k")).isTrue();
  }

  @Test
  void secondCloseDoesNotReleaseNextHolder() {
    LockHandle first = firstManager.acquire(KEY);
    first.close();
    try (LockHandle second = secondManager.acquire(KEY)) {
      first.close();

      assertThat(isKeyFree(firstManager, "k")).isFalse();
      assertThat(second.token()).isGreaterThan(first.token());
    }
  }

  @Test
  void reportsHolderAndSkipsActionWhenBusy() {
    try (LockHandle holder = firstManager.acquire(KEY)) {
      assertThatThrownBy(
              () ->
                  secondManager.run(
                      KEY.waitFor(ofMillis(200)),
                      () -> {
                        throw new AssertionError("ran");
                      }))
          .isInstanceOfSatisfying(
              LockBusyException.class,
              busy -> {
                assertThat(busy.key()).isEqualTo("k");
                assertThat(busy.waited()).isGreaterThanOrEqualTo(ofMillis(200));
                assertThat(busy.holder()).isPresent();
                assertThat(busy.heldSince().orElseThrow())
                    .isBetween(Instant.now().minusSeconds(30), Instant.now());
              });
    }
    assertThat(isKeyFree(firstManager, "k")).isTrue();
  }

  @Test
  void wakesWaiterOnReleaseBeforeNextPoll() {
    List<Long> delaysNanos = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      LockHandle holder = firstManager.acquire(KEY);
      CompletableFuture<LockHandle> waiter =
          runInBackground(() -> secondManager.acquire(KEY.waitForever()));
      sleep(ofMillis(30));
      long releaseNanos = System.nanoTime();
      holder.close();
      waiter.join().close();
      delaysNanos.add(System.nanoTime() - releaseNanos);
    }

    assertThat(Duration.ofNanos(delaysNanos.stream().sorted().toList().get(4)))
        .isLessThan(ofMillis(300));
  }

  @Test
  void renewsLockBeyondLeaseDuration() {
    try (LockHandle handle = firstManager.acquire(KEY.lease(ofSeconds(1)))) {
      assertThat(secondManager.tryAcquire(KEY.waitFor(ofMillis(2_200)))).isEmpty();
      assertThat(handle.isHeld()).isTrue();
    }
  }

  @Test
  void expiredHolderDoesNotReleaseNextHolder() {
    AtomicReference<LockHandle> next = new AtomicReference<>();

    assertThatThrownBy(
            () ->
                firstManager.run(
                    KEY.lease(ofMillis(300)).renew(false),
                    first -> {
                      next.set(runInBackground(() -> secondManager.acquire(KEY)).join());
                      assertThat(first.isHeld()).isFalse();
                      assertThat(first.whenLost()).succeedsWithin(ofSeconds(5));
                    }))
        .isInstanceOf(LockLostException.class);

    assertThat(isKeyFree(firstManager, "k")).isFalse();
    next.get().close();
  }

  @Test
  void addsLossAsSuppressedToActionException() {
    assertThatThrownBy(
            () ->
                firstManager.run(
                    KEY.maxHold(ofMillis(50)),
                    handle -> {
                      handle.whenLost().toCompletableFuture().join();
                      throw new IOException("action failed");
                    }))
        .isInstanceOf(IOException.class)
        .satisfies(
            thrown ->
                assertThat(thrown.getSuppressed())
                    .singleElement()
                    .isInstanceOf(LockLostException.class));
  }

  @Test
  void reentryKeepsTokenAndLease() {
    firstManager.run(
        KEY,
        outer -> {
          firstManager.run(
              KEY.lease(ofMillis(50)).renew(false),
              inner -> {
                assertThat(inner.token()).isEqualTo(outer.token());
                firstManager.run(LockRequest.of("b"), () -> sleep(ofMillis(150)));
              });
          firstManager.acquire(KEY).close();

          assertThat(outer.isHeld()).isTrue();
          assertThat(isKeyFree(secondManager, "k")).isFalse();
          assertThat(isKeyFree(secondManager, "b")).isTrue();
        });
  }

  @Test
  void acquireOpensNoReentrantScope() {
    try (LockHandle handle = firstManager.acquire(KEY)) {
      assertThat(firstManager.tryAcquire(createNoWaitRequest("k"))).isEmpty();
    }
  }

  @Test
  void rejectsReentryOfLostLock() {
    assertThatThrownBy(
            () ->
                firstManager.run(
                    KEY.maxHold(ofMillis(50)),
                    handle -> {
                      handle.whenLost().toCompletableFuture().join();
                      firstManager.run(
                          KEY,
                          () -> {
                            throw new AssertionError("ran");
                          });
                    }))
        .isInstanceOf(LockLostException.class);
  }

  @Test
  void interruptEndsWaitAndPreservesInterruptStatus() {
    try (LockHandle holder = firstManager.acquire(KEY)) {
      Thread waiter = Thread.currentThread();
      CompletableFuture.delayedExecutor(100, MILLISECONDS).execute(waiter::interrupt);

      assertThatThrownBy(() -> secondManager.acquire(KEY.waitForever()))
          .isInstanceOf(LockInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void excludesThousandSleepingVirtualThreads() {
    int[] counts = new int[10];
    long[] tokens = new long[10];

    runConcurrently(
        1_000,
        i ->
            (i / 10 % 2 == 0 ? firstManager : secondManager)
                .run(
                    LockRequest.of("k" + i % 10).waitForever(),
                    handle -> {
                      int previousCount = counts[i % 10];
                      assertThat(handle.token()).isGreaterThan(tokens[i % 10]);
                      tokens[i % 10] = handle.token();
                      sleep(ofMillis(1));
                      counts[i % 10] = previousCount + 1;
                    }));

    assertThat(counts).containsOnly(100);
  }

  @Test
  void wakesWaitersOnThousandsOfKeys() {
    for (int round = 0; round < 2; round++) {
      List<String> keys = IntStream.range(0, 2_000).mapToObj(i -> "k" + i).toList();
      LockHandle multiKeyHandle = firstManager.acquire(LockRequest.of(keys));
      List<CompletableFuture<LockHandle>> waiters =
          keys.stream()
              .map(
                  key ->
                      secondManager
                          .acquireAsync(LockRequest.of(key).waitFor(ofSeconds(60)))
                          .toCompletableFuture())
              .toList();
      runConcurrently(
          200,
          i ->
              assertThat(
                      secondManager.tryAcquire(LockRequest.of(keys.get(i)).waitFor(ofMillis(100))))
                  .isEmpty());
      assertThat(waiters).noneMatch(Future::isDone);

      multiKeyHandle.close();

      runConcurrently(2_000, i -> waiters.get(i).join().close());
    }
  }

  @Test
  void keepsKeysWithSpecialCharactersDistinct() {
    List<String> keys =
        List.of(
            "{a}",
            "{a}b",
            "*",
            "a?[b]",
            "\"'",
            "a\nb",
            "a b",
            "鍵",
            "🔑",
            "?",
            "\0",
            "store",
            "\u0001store",
            "\u0001\u0001store",
            "\u0001queue:k",
            "wake:",
            "x".repeat(1_024));
    List<LockHandle> handles =
        keys.stream().map(key -> firstManager.acquire(createNoWaitRequest(key))).toList();

    assertThat(keys).noneMatch(key -> isKeyFree(secondManager, key));
    assertThat(isKeyFree(secondManager, "k")).isTrue();
    handles.forEach(LockHandle::close);
  }

  @Test
  void allowsLossCallbackToBlockOnManager() {
    LockHandle expiringHandle = firstManager.acquire(KEY.maxHold(ofMillis(100)));

    CompletionStage<String> callback =
        expiringHandle.whenLost().thenApply(lost -> firstManager.call(KEY, () -> "ran"));

    assertThat(callback).succeedsWithin(ofSeconds(10)).isEqualTo("ran");
  }
}
