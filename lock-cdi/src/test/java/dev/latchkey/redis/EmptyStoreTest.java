package dev.latchkey.redis;

import static dev.latchkey.fixtures.RedisDeployment.waitUntil;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.RedisServer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The first node on an empty Redis, which it cannot distinguish from one that lost its data. */
// The log handler would receive the records of concurrent tests.
@Execution(ExecutionMode.SAME_THREAD)
class EmptyStoreTest extends RecoveryTestBase {
  @Test
  void waitsBeyondDefaultWaitOnNewServerAndLogsReasonOnce() {
    List<String> messages = captureLog();
    long startNanos = System.nanoTime();
    LockManager manager = openNewNode(startServer().getAddress(), SHORT_GRACE_SETTING, "wait=2s");

    runConcurrently(3, index -> manager.run(LockRequest.of("k" + index), () -> {}));

    assertThat(measureElapsed(startNanos)).isGreaterThan(SHORT_GRACE.minusSeconds(2));
    assertThat(messages)
        .filteredOn(message -> message.contains("grants nothing"))
        .singleElement()
        .asString()
        .contains("lock.redis.trust-empty-store");
  }

  @Test
  void failsExplicitWaitOnNewServer() {
    LockManager manager = openNewNode(startServer().getAddress(), "redis.restart-grace=60s");

    assertThatThrownBy(() -> manager.tryAcquire(KEY.waitFor(ofSeconds(3))))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("lock.redis.restart-grace");
  }

  @Test
  void grantsOnNewServerWhenEmptyStoreIsTrusted() {
    LockManager manager =
        managers.openManager(
            startServer().getAddress(), "redis.trust-empty-store=true", "redis.restart-grace=60s");

    assertThat(manager.tryAcquire(KEY.waitFor(ofSeconds(20)))).isPresent();
  }

  @Test
  void waitsOnlyMinimumRecoveryOnServerOlderThanGrace() {
    RedisServer redis = startServer();
    // Loads the classes, so that the measurement excludes them.
    managers.connectManager(startServer().getAddress());
    waitUntil(
        "the server is older than the grace",
        () -> {
          sleep(ofMillis(200));
          return redis.readInfoField("uptime_in_seconds") > SHORT_GRACE.toSeconds() + 1;
        });
    long startNanos = System.nanoTime();

    openNewNode(redis.getAddress(), SHORT_GRACE_SETTING).acquire(KEY).close();

    assertThat(measureElapsed(startNanos)).isBetween(ofMillis(1_200), SHORT_GRACE.minusMillis(500));
  }

  /** Returns the messages at level INFO or above, until the test ends. */
  private List<String> captureLog() {
    List<String> messages = new CopyOnWriteArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord logRecord) {
            if (logRecord.getLevel().intValue() >= Level.INFO.intValue()) {
              messages.add(new SimpleFormatter().formatMessage(logRecord));
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger logger = Logger.getLogger("dev.latchkey");
    logger.addHandler(handler);
    registerResource(() -> logger.removeHandler(handler));
    return messages;
  }
}
