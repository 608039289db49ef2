package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runInBackground;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Fixtures and assertions for the tests of docs/recovery.md. Each test has its own servers. */
@Timeout(180)
@Execution(ExecutionMode.CONCURRENT)
abstract class RecoveryTestBase {
  static final LockRequest KEY = LockRequest.of("k");
  static final Duration DEFAULT_GRACE = ofSeconds(15);
  static final Duration SHORT_GRACE = ofSeconds(6);
  static final String SHORT_GRACE_SETTING = "redis.restart-grace=6s";

  /** The upper bound of a recovery that ends early: 2 s, plus a margin for a loaded machine. */
  static final Duration EARLY_END_TIMEOUT = ofSeconds(8);

  /** Redis reports its uptime in whole seconds, so a grace may appear shorter by up to this. */
  private static final Duration UPTIME_TOLERANCE = ofMillis(1_500);

  /** The ways in which one server may lose data. */
  enum DataLoss {
    EMPTY_RESTART,
    SNAPSHOT_RESTART,
    FLUSH;

    /** {@link #SNAPSHOT_RESTART} restores the last {@code SAVE}. */
    void injectInto(RedisServer server) {
      switch (this) {
        case EMPTY_RESTART -> server.restartEmpty();
        case SNAPSHOT_RESTART -> server.restart();
        case FLUSH -> server.sendCommand("FLUSHALL");
      }
    }
  }

  final ManagerFixture managers = new ManagerFixture();
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  @AfterEach
  void closeResources() throws Exception {
    managers.close();
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  /** Closes {@code resource} after the test and its managers. */
  final <T extends AutoCloseable> T registerResource(T resource) {
    resources.push(resource);
    return resource;
  }

  final RedisServer startServer(String... options) {
    return registerResource(new RedisServer(options));
  }

  final RedisServer startDurableServer() {
    return startServer("--appendonly", "yes", "--appendfsync", "always");
  }

  final FaultyProxy startProxy(RedisServer server) {
    return registerResource(new FaultyProxy(server.getPort()));
  }

  /** Opens a manager that has never seen the store, and does not trust an empty one. */
  final RedisLockManager openNewNode(String address, String... settings) {
    return managers.openManager(address, appendSetting(settings, "redis.trust-empty-store=false"));
  }

  static String[] appendSetting(String[] settings, String setting) {
    return Stream.concat(Stream.of(settings), Stream.of(setting)).toArray(String[]::new);
  }

  /** Waits for three heartbeats, which confirm all sessions. No API reports the confirmation. */
  static void awaitConfirmation() {
    sleep(ofSeconds(3));
  }

  /** Waits until the holder of {@code key} has written it back to {@code server}. */
  static void awaitReclaim(RedisServer server, String key) {
    await("the reclaim of " + key)
        .dontCatchUncaughtExceptions()
        .atMost(DEFAULT_GRACE)
        .until(() -> server.sendCommand("EXISTS", "lock:" + key).equals(1L));
  }

  static Duration measureElapsed(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Asserts that {@code key} is granted long before the default grace would end. */
  static void assertEarlyGrant(LockManager manager, String key) {
    long startNanos = System.nanoTime();
    manager.acquire(LockRequest.of(key).waitFor(ofSeconds(60))).close();
    assertThat(measureElapsed(startNanos))
        .as("time until the grant of %s", key)
        .isLessThan(EARLY_END_TIMEOUT);
  }

  /** Asserts that a free key is granted, but only {@code grace} after {@code faultNanos}. */
  static void assertFullGrace(LockManager manager, long faultNanos, Duration grace) {
    manager.acquire(LockRequest.of("free").waitFor(ofSeconds(60))).close();
    assertThat(measureElapsed(faultNanos))
        .as("time from the fault to the first grant")
        .isBetween(grace.minus(UPTIME_TOLERANCE), grace.plus(EARLY_END_TIMEOUT));
  }

  /** Requests {@link #KEY} in the background, and asserts at its grant that {@code first} ended. */
  static CompletableFuture<LockHandle> startRival(LockManager rival, LockHandle first) {
    return runInBackground(
        () -> {
          LockHandle second = rival.acquire(KEY.waitFor(ofSeconds(60)));
          assertThat(first.isHeld()).as("the first handle is held at the second grant").isFalse();
          assertThat(second.token()).isGreaterThan(first.token());
          return second;
        });
  }

  /** Asserts that {@code rival} is granted {@link #KEY}, but only once {@code first} has ended. */
  static void assertGrantAfterLoss(LockManager rival, LockHandle first) {
    startRival(rival, first).join().close();
  }

  /** Asserts that a recovery ends early, and that {@code held} then still excludes the rival. */
  static void assertSurvivesEarlyEnd(LockHandle held, LockManager rival) {
    CompletableFuture<LockHandle> next = startRival(rival, held);
    assertEarlyGrant(rival, "free");
    assertExcludesUntilRelease(held, rival, next);
  }

  /**
   * Asserts that {@code next}, from {@link #startRival}, is granted once {@code held} is closed.
   */
  static void assertExcludesUntilRelease(
      LockHandle held, LockManager rival, CompletableFuture<LockHandle> next) {
    assertThat(isKeyFree(rival, "k")).as("the held key is free").isFalse();
    assertThat(next).isNotDone();
    held.ensureHeld();
    held.close();
    assertThat(next).succeedsWithin(EARLY_END_TIMEOUT);
    next.join().close();
  }
}
