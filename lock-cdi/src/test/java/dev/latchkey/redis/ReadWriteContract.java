package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

abstract class ReadWriteContract extends ContractTestBase {
  private static final LockRequest READ = KEY.shared();

  ReadWriteContract(Store store) {
    super(store);
  }

  @Test
  void readersShareLockAndQueuedWriterPrecedesLaterReaders() {
    LockHandle first = firstManager.acquire(READ);
    LockHandle second = secondManager.acquire(createNoWaitRequest("k").shared());
    CompletableFuture<LockHandle> writer = startWaiter(firstManager, KEY);
    List<CompletableFuture<LockHandle>> laterReaders =
        List.of(startWaiter(secondManager, READ), startWaiter(firstManager, READ));

    first.close();
    sleep(ofMillis(100));
    assertThat(writer).isNotDone();
    second.close();

    try (LockHandle writeHandle = writer.join()) {
      assertThat(writeHandle.token()).isGreaterThan(second.token());
      assertThat(laterReaders).noneMatch(Future::isDone);
    }
    List<LockHandle> readers = laterReaders.stream().map(CompletableFuture::join).toList();
    assertThat(readers).allMatch(reader -> reader.token() > writer.join().token());
    readers.forEach(LockHandle::close);
  }

  @Test
  void admitsQueuedReadersWhenWriterIsCancelled() {
    try (LockHandle reader = firstManager.acquire(READ)) {
      CompletableFuture<LockHandle> writer = startWaiter(secondManager, KEY);
      CompletableFuture<LockHandle> queuedReader = startWaiter(firstManager, READ);

      writer.cancel(false);

      queuedReader.join().close();
      assertThat(reader.isHeld()).isTrue();
    }
  }

  @Test
  void continuousReadersDoNotStarveWriter() {
    AtomicBoolean writerFinished = new AtomicBoolean();
    AtomicInteger readerCount = new AtomicInteger();
    CompletableFuture<Boolean> readers =
        runInBackground(
            () -> {
              runConcurrently(
                  16,
                  i -> {
                    while (!writerFinished.get()) {
                      (i % 2 == 0 ? firstManager : secondManager)
                          .run(
                              READ,
                              () -> {
                                readerCount.incrementAndGet();
                                sleep(ofMillis(20 + i));
                                readerCount.decrementAndGet();
                              });
                    }
                  });
              return true;
            });
    await().until(() -> readerCount.get() > 8);

    try {
      firstManager.run(KEY, () -> assertThat(readerCount).hasValue(0));
    } finally {
      writerFinished.set(true);
    }
    readers.join();
  }

  @Test
  void expiresEachReaderLeaseIndependently() {
    LockHandle expiring = secondManager.acquire(READ.lease(ofMillis(300)).renew(false));
    try (LockHandle renewed = firstManager.acquire(READ.lease(ofSeconds(1)))) {
      sleep(ofMillis(1_500));

      assertThat(expiring.isHeld()).isFalse();
      assertThat(renewed.isHeld()).isTrue();
      assertThat(isKeyFree(secondManager, "k")).isFalse();
    }
    assertThat(isKeyFree(secondManager, "k")).isTrue();
  }

  @Test
  void allowsSharedReentryByWriterAndRejectsUpgrade() {
    firstManager.run(
        KEY,
        writeHandle ->
            firstManager.run(
                READ, readHandle -> assertThat(readHandle.token()).isEqualTo(writeHandle.token())));

    firstManager.run(
        READ,
        () ->
            assertThatIllegalStateException()
                .isThrownBy(() -> firstManager.run(KEY.waitForever(), () -> {}))
                .withMessageContaining("cannot become exclusive"));
  }
}
