package dev.latchkey.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.store.StoreException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LossSignalTest extends SingleServerTestBase {
  private static final LockRequest A = LockRequest.of("a");
  private static final LockRequest A_AND_B = LockRequest.of("a", "b");

  private final LockManager firstManager = managers.connectManager(redis.getAddress());
  private final LockManager secondManager = managers.connectManager(redis.getAddress());

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void innerCallDoesNotStartIfItsReenteredKeyIsLostDuringTheWait(boolean withoutScope) {
    LockHandle otherHolder = secondManager.acquire(LockRequest.of("b"));
    AtomicBoolean started = new AtomicBoolean();

    assertThatThrownBy(
            () ->
                firstManager.run(
                    A.lease(ofSeconds(1)).renew(false),
                    outer -> {
                      var unused = outer.whenLost().thenRun(otherHolder::close);
                      if (withoutScope) {
                        try (LockHandle inner = firstManager.acquire(A_AND_B)) {
                          started.set(true);
                        }
                      } else {
                        firstManager.run(A_AND_B, () -> started.set(true));
                      }
                    }))
        .isInstanceOf(LockLostException.class);

    assertThat(started).isFalse();
    awaitNoKeys();
  }

  @Test
  void innerHandleClosedInTimeIgnoresALaterLossOfTheOuterKey() {
    assertThatThrownBy(
            () ->
                firstManager.run(
                    A,
                    outer -> {
                      LockHandle inner = firstManager.acquire(A_AND_B);
                      CompletionStage<Void> requestedBeforeClose = inner.whenLost();
                      inner.close();
                      revokeHolder("a", outer);
                      assertThat(outer.whenLost()).succeedsWithin(ofSeconds(10));
                      ManagerFixture.sleep(ofMillis(200));
                      assertThat(requestedBeforeClose).isNotDone();
                      assertThat(inner.whenLost()).isNotDone();
                    }))
        .isInstanceOf(LockLostException.class);
  }

  @Test
  void handleWhoseReleaseFindsTheKeyMissingIsSignalled() {
    LockHandle handle = firstManager.acquire(KEY);
    CompletionStage<Void> signal = handle.whenLost();
    redis.sendCommand("DEL", "lock:k");

    handle.close();

    assertThat(signal).succeedsWithin(ofSeconds(10));
    assertThat(handle.whenLost()).isCompleted();
  }

  @Test
  void everyCallbackRunsWhileTheOthersBlock() throws InterruptedException {
    LockHandle handle = firstManager.acquire(KEY);
    CountDownLatch started = new CountDownLatch(6);
    Semaphore unblock = new Semaphore(0);
    Runnable blockingCallback =
        () -> {
          started.countDown();
          unblock.acquireUninterruptibly();
        };
    for (CompletionStage<Void> stage :
        List.of(handle.whenLost(), handle.whenLost(), handle.whenLost().toCompletableFuture())) {
      stage.thenRun(blockingCallback);
      stage.whenComplete((value, thrown) -> blockingCallback.run());
    }

    try {
      revokeHolder("k", handle);
      assertThat(started.await(10, SECONDS)).isTrue();
    } finally {
      unblock.release(6);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void callbackRunsWhileVirtualThreadsOccupyEveryCarrier(boolean revoked) throws StoreException {
    LockHandle handle =
        firstManager.acquire(
            revoked ? KEY.lease(ofSeconds(15)) : KEY.lease(ofSeconds(1)).renew(false));
    CompletableFuture<Void> callback = handle.whenLost().thenRun(() -> {}).toCompletableFuture();
    AtomicBoolean spinning = new AtomicBoolean(true);
    for (int index = 0; index < 2 * Runtime.getRuntime().availableProcessors(); index++) {
      Thread.startVirtualThread(
          () -> {
            while (spinning.get()) {
              Thread.onSpinWait();
            }
          });
    }

    try {
      if (revoked) {
        var holder =
            ManagerFixture.getAdmin(secondManager)
                .findLock("k", 1)
                .orElseThrow()
                .holders()
                .getFirst();
        ManagerFixture.getAdmin(secondManager).revokeHolder("k", holder, false, "test");
      }
      // Sooner than the first renewal of the revoked lock.
      assertThat(callback).succeedsWithin(ofSeconds(4));
    } finally {
      spinning.set(false);
    }
  }

  @Test
  void cancellingOneFutureDoesNotAffectAnother() {
    LockHandle handle = firstManager.acquire(KEY);
    CompletableFuture<Void> cancelled = handle.whenLost().toCompletableFuture();
    CompletableFuture<Void> other = handle.whenLost().toCompletableFuture();

    cancelled.cancel(false);
    revokeHolder("k", handle);

    assertThat(other).succeedsWithin(ofSeconds(10));
  }

  @Test
  void callbacksOfAClosedHandleAreNotRetained() {
    firstManager.run(
        A,
        outer -> {
          LockHandle reentered = firstManager.acquire(A);
          LockHandle partlyReenteredHandle = firstManager.acquire(A_AND_B);
          List<WeakReference<?>> references =
              List.of(
                  registerCallback(reentered),
                  registerCallback(partlyReenteredHandle),
                  cancelFuture(outer));
          reentered.close();
          partlyReenteredHandle.close();

          await()
              .until(
                  () -> {
                    System.gc();
                    return references.stream().allMatch(reference -> reference.get() == null);
                  });
          // The handles themselves are still reachable.
          assertThat(List.of(reentered, partlyReenteredHandle)).noneMatch(LockHandle::isHeld);
        });
  }

  private static WeakReference<?> registerCallback(LockHandle handle) {
    AtomicBoolean captured = new AtomicBoolean();
    handle.whenLost().thenRun(() -> captured.set(true));
    return new WeakReference<>(captured);
  }

  private static WeakReference<?> cancelFuture(LockHandle handle) {
    CompletableFuture<Void> future = handle.whenLost().toCompletableFuture();
    future.cancel(false);
    return new WeakReference<>(future);
  }

  private void revokeHolder(String key, LockHandle handle) {
    try {
      ManagerFixture.getQueryService(secondManager)
          .revokeHolder(key, handle.token(), false, "test");
    } catch (StoreException e) {
      throw new IllegalStateException(e);
    }
  }
}
