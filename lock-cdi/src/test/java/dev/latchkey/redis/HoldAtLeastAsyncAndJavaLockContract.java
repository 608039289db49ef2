package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code holdAtLeast}, {@code acquireAsync} and {@code asLock}. */
abstract class HoldAtLeastAsyncAndJavaLockContract extends ContractTestBase {
  HoldAtLeastAsyncAndJavaLockContract(Store store) {
    super(store);
  }

  @Test
  void holdAtLeastKeepsKeyPastLeaseWithoutBlockingCaller() {
    LockRequest request = KEY.lease(ofSeconds(1)).holdAtLeast(ofSeconds(2));
    long startNanos = System.nanoTime();

    firstManager.run(request, () -> {});

    assertThatThrownBy(() -> firstManager.run(request, () -> {}))
        .isInstanceOf(LockBusyException.class);
    assertThat(isKeyFree(secondManager, "k")).isFalse();
    secondManager.run(
        KEY,
        () ->
            assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
                .isBetween(ofMillis(1_990), ofSeconds(5)));
  }

  @Test
  void ignoresHoldAtLeastWhenActionThrows() {
    assertThatThrownBy(
            () ->
                firstManager.run(
                    KEY.holdAtLeast(ofHours(1)),
                    () -> {
                      throw new IOException();
                    }))
        .isInstanceOf(IOException.class);

    assertThat(isKeyFree(secondManager, "k")).isTrue();
  }

  @Test
  void doesNotHandOffKeyKeptByHoldAtLeast() {
    LockHandle first = firstManager.acquire(KEY.holdAtLeast(ofSeconds(1)));
    CompletableFuture<LockHandle> next = firstManager.acquireAsync(KEY).toCompletableFuture();

    first.close();

    sleep(ofMillis(200));
    assertThat(next).isNotDone();
    next.join().close();
  }

  @Test
  void tenThousandAsyncWaitersNeedNoThreads() {
    LockHandle holder = firstManager.acquire(KEY);
    int initialThreadCount = Thread.activeCount();
    int[] grantCount = new int[1];

    List<CompletableFuture<Void>> waiters =
        Stream.generate(
                () ->
                    secondManager
                        .acquireAsync(KEY.waitForever())
                        .thenAccept(
                            handle -> {
                              grantCount[0]++;
                              handle.close();
                            })
                        .toCompletableFuture())
            .limit(10_000)
            .toList();

    assertThat(Thread.activeCount()).isLessThan(initialThreadCount + 10);
    holder.close();
    waiters.forEach(CompletableFuture::join);
    assertThat(grantCount[0]).isEqualTo(10_000);
  }

  @Test
  void rejectsAsyncReentry() {
    firstManager.run(
        KEY,
        () ->
            assertThat(firstManager.acquireAsync(KEY).toCompletableFuture().exceptionNow())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("never re-enters"));
  }

  @Test
  @SuppressWarnings("LockNotBeforeTry")
  void javaLockIsReentrantThreadOwnedAndUnlockableInAnyOrder() {
    Lock lockA = firstManager.asLock("a");
    Lock lockB = firstManager.asLock("b");
    lockA.lock();
    lockB.lock();
    assertThat(firstManager.asLock("a").tryLock()).isTrue();

    assertThat(runInBackground(lockA::tryLock).join()).isFalse();
    assertThat(runInBackground(() -> catchThrowable(lockA::unlock)).join())
        .isInstanceOf(IllegalMonitorStateException.class);
    lockA.unlock();
    assertThat(isKeyFree(secondManager, "a")).isFalse();
    lockA.unlock();
    assertThat(isKeyFree(secondManager, "a")).isTrue();
    assertThat(isKeyFree(secondManager, "b")).isFalse();
    lockB.unlock();
    assertThatThrownBy(lockB::unlock).isInstanceOf(IllegalMonitorStateException.class);
    assertThatThrownBy(lockB::newCondition).isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  @SuppressWarnings("LockNotBeforeTry")
  void javaLockFollowsInterruptContract() throws InterruptedException {
    Lock lock = secondManager.asLock("k");
    LockHandle holder = firstManager.acquire(KEY);
    Executor delayedExecutor = CompletableFuture.delayedExecutor(100, MILLISECONDS);

    delayedExecutor.execute(Thread.currentThread()::interrupt);
    assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> lock.tryLock(0, SECONDS)).isInstanceOf(InterruptedException.class);
    assertThat(lock.tryLock(-1, SECONDS)).isFalse();

    Thread.currentThread().interrupt();
    delayedExecutor.execute(holder::close);
    lock.lock();
    lock.unlock();
    assertThat(Thread.interrupted()).isTrue();
  }
}
