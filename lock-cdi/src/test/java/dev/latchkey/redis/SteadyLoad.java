package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;

import dev.latchkey.LockException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Calls with the default wait from several nodes, on keys that span three shards. */
final class SteadyLoad implements AutoCloseable {
  static final List<String> KEYS = List.of("{a}load", "{b}load", "{c}load");

  private final Map<String, LockHandle> lastHandles = new ConcurrentHashMap<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final AtomicLong longestCallNanos = new AtomicLong();
  private final List<CompletableFuture<Boolean>> callers = new ArrayList<>();
  private volatile boolean stopped;

  SteadyLoad(LockManager... nodes) {
    for (LockManager node : nodes) {
      for (String key : KEYS) {
        callers.add(
            runInBackground(
                () -> {
                  while (!stopped) {
                    runCall(node, key);
                    sleep(ofMillis(200));
                  }
                  return true;
                }));
      }
    }
  }

  /** Returns the exceptions of failed calls, and the violations of mutual exclusion. */
  List<Throwable> getFailures() {
    return List.copyOf(failures);
  }

  Duration getLongestCall() {
    return Duration.ofNanos(longestCallNanos.get());
  }

  /** Stops the callers, and waits for their current calls. */
  @Override
  public void close() {
    stopped = true;
    callers.forEach(CompletableFuture::join);
  }

  private void runCall(LockManager node, String key) {
    long startNanos = System.nanoTime();
    try (LockHandle handle = node.acquire(LockRequest.of(key))) {
      longestCallNanos.accumulateAndGet(System.nanoTime() - startNanos, Math::max);
      LockHandle previous = lastHandles.put(key, handle);
      if (previous != null && (previous.isHeld() || previous.token() >= handle.token())) {
        failures.add(
            new AssertionError(
                "%s was granted with token %d after token %d, whose isHeld() is %b."
                    .formatted(key, handle.token(), previous.token(), previous.isHeld())));
      }
      sleep(ofMillis(50));
      handle.ensureHeld();
    } catch (LockException e) {
      failures.add(e);
    }
  }
}
