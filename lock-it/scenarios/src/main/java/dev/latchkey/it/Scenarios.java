package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockContext;
import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockResource;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A group of scenarios: each public method of a subclass is one, and fails by throwing. */
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public abstract class Scenarios {
  @Inject protected Platform platform;
  @Inject protected LockManager locks;
  @Inject protected LockContext context;
  @Inject protected CounterRepository counters;

  /** A second manager on the same Redis and prefix, which simulates another node. */
  @Inject
  @LockResource("observer")
  protected LockManager otherNode;

  protected final boolean isFree(String key) {
    Optional<LockHandle> handle = otherNode.tryAcquire(LockRequest.of(key).waitFor(Duration.ZERO));
    handle.ifPresent(LockHandle::close);
    return handle.isPresent();
  }

  /** Returns the elements of {@code keys} that another node cannot acquire. */
  protected final List<String> filterLockedKeys(String... keys) {
    return Arrays.stream(keys).filter(key -> !isFree(key)).toList();
  }

  protected final void awaitLoss() {
    assertThat(context.current().whenLost()).succeedsWithin(ofSeconds(10));
  }

  /** Increments the counter {@code name}, and waits until the current lock is lost. */
  protected final void incrementAndAwaitLoss(String name) {
    counters.incrementSlowly(name);
    awaitLoss();
  }

  protected final void runConcurrently(int taskCount, Runnable work) {
    Stream.generate(() -> CompletableFuture.runAsync(work, platform.getExecutor()))
        .limit(taskCount)
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Sleeps uninterruptibly, since a transaction timeout may interrupt the thread. */
  public static void sleepMillis(long millis) {
    new CompletableFuture<Boolean>().completeOnTimeout(true, millis, MILLISECONDS).join();
  }
}
