package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Two managers that contend for a few keys until {@link #close}. Thread-safe. */
final class ContentionLoad implements AutoCloseable {
  private static final int KEY_COUNT = 8;

  private final AtomicReferenceArray<LockHandle> lastHolders =
      new AtomicReferenceArray<>(KEY_COUNT);
  private final AtomicLongArray grantCounts = new AtomicLongArray(2 * KEY_COUNT);
  private final List<CompletableFuture<Boolean>> workers = new ArrayList<>();
  private volatile boolean running = true;

  ContentionLoad(LockManager firstManager, LockManager secondManager) {
    for (int i = 0; i < 2 * KEY_COUNT; i++) {
      int workerIndex = i;
      workers.add(
          runInBackground(
              () ->
                  runWorker(workerIndex < KEY_COUNT ? firstManager : secondManager, workerIndex)));
    }
    awaitProgress();
  }

  /** Waits until both nodes have been granted every key again. */
  void awaitProgress() {
    long[] initialCounts =
        IntStream.range(0, grantCounts.length()).mapToLong(grantCounts::get).toArray();
    await()
        .atMost(ofSeconds(90))
        .failFast(() -> workers.forEach(future -> future.getNow(true)))
        .until(
            () ->
                IntStream.range(0, initialCounts.length)
                    .allMatch(i -> grantCounts.get(i) > initialCounts[i] + 1));
  }

  /** Throws if a holder ever found its predecessor still valid, or with a higher token. */
  @Override
  public void close() {
    running = false;
    workers.forEach(CompletableFuture::join);
  }

  private boolean runWorker(LockManager manager, int workerIndex) {
    while (running) {
      try (LockHandle handle =
          manager.acquire(LockRequest.of("k" + workerIndex % KEY_COUNT).waitFor(ofSeconds(1)))) {
        LockHandle previous = lastHolders.getAndSet(workerIndex % KEY_COUNT, handle);
        if (previous != null && handle.isHeld()) {
          assertThat(previous.isHeld()).isFalse();
          assertThat(handle.token()).isGreaterThan(previous.token());
        }
        grantCounts.incrementAndGet(workerIndex);
        sleep(ofMillis(10));
      } catch (LockBusyException | LockUnavailableException e) {
        sleep(ofMillis(10));
      }
    }
    return true;
  }
}
