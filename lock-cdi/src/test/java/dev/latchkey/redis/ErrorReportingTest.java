package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.pipeline.DuplicateServerDetector;
import dev.latchkey.internal.redis.pipeline.OperationRouter;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.store.RedisLockStore;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.RedissonTransport;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import dev.latchkey.internal.util.SystemScheduler;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The causes of failures, the reporting of internal errors, and the {@code DEBUG} log. */
class ErrorReportingTest extends SingleServerTestBase {
  private final Logger logger = Logger.getLogger("dev.latchkey.internal");
  private final List<LogRecord> logRecords = new CopyOnWriteArrayList<>();
  private final Handler handler =
      new Handler() {
        @Override
        public void publish(LogRecord logRecord) {
          logRecords.add(logRecord);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  static String formatStackTrace(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  @BeforeEach
  void captureLog() {
    logger.addHandler(handler);
  }

  @AfterEach
  void restoreLog() {
    logger.removeHandler(handler);
    logger.setLevel(null);
  }

  @Test
  void includesConnectionErrorAsCause() {
    redis.kill();

    assertThatThrownBy(
            () ->
                managers
                    .openManager(redis.getAddress())
                    .acquire(KEY.waitFor(Duration.ofSeconds(2))))
        .isInstanceOf(LockUnavailableException.class)
        .rootCause()
        .hasMessageContainingAll("ConnectException", "Connection refused");
    assertThat(logRecords).noneMatch(logRecord -> logRecord.getLevel().equals(Level.SEVERE));
  }

  @Test
  void omitsPasswordAndOtherCallersKeysFromStackTrace() {
    redis.sendCommand("ACL", "SETUSER", "shop", "on", ">hunter2", "~*", "&*", "+@all");
    LockManager manager =
        managers.connectManager(
            proxy.getAddress(),
            "redis.username=shop",
            "redis.password=hunter2",
            "redis.timeout=30s");
    // The delay makes concurrent callers share batches.
    proxy.requests.setDelay(Duration.ofMillis(50));
    redis.sendCommand("ACL", "SETUSER", "shop", "-evalsha");

    runConcurrently(
        50,
        i -> {
          String key = "account-" + i + "-id";
          Throwable thrown = catchThrowable(() -> manager.acquire(createNoWaitRequest(key)));

          assertThat(thrown)
              .isInstanceOf(LockUnavailableException.class)
              .rootCause()
              .hasMessageContainingAll("org.redisson", "NOPERM");
          assertThat(formatStackTrace(thrown).replace(key, ""))
              .doesNotContain("account-", "hunter2");
        });
  }

  @Test
  void omitsPasswordThatServerEchoesInErrorReply() {
    try (RedisServer server = new RedisServer("--rename-command", "AUTH", "")) {
      LockManager manager = managers.openManager(server.getAddress(), "redis.password=hunter2");

      Throwable thrown = catchThrowable(() -> manager.acquire(KEY));

      assertThat(formatStackTrace(thrown)).contains("unknown command").doesNotContain("hunter2");
    }
  }

  /** Replaces the script with one that returns {@code luaReply} for every batch with operations. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'a', 0, 0, 0, 0, 0, 1}",
        "{1, 1, 1, 0, 0, 0, 'text'}",
        "{1, 1, 1, 0, 0, 0, {}}"
      })
  void reportsMalformedReplyAsInternalError(String luaReply) {
    String script =
        "if #KEYS == 1 then return {1, 1, 1, 0, 0, {'run id', ''}} end return " + luaReply;

    assertInternalError(
        command ->
            command.type() == Command.Type.SCRIPT_LOAD
                ? new Command(command.type(), script)
                : command,
        RuntimeException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SCRIPT_LOAD", "EVALSHA"})
  void reportsLinkageErrorAsInternalError(Command.Type failingType) {
    assertInternalError(
        command -> {
          if (command.type() == failingType) {
            throw new NoClassDefFoundError("main.lua");
          }
          return command;
        },
        NoClassDefFoundError.class);
  }

  @Test
  void logsEachTransitionAtDebug() {
    logger.setLevel(Level.FINE);
    LockManager manager = managers.connectManager(redis.getAddress(), "lease=3s");
    LockHandle holder = manager.acquire(KEY);
    awaitMessage("Lock \"k\".*: renewed");
    holder.close();
    // A hand-off happens only shortly after a grant, so contend until there is one.
    await()
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              runConcurrently(20, i -> manager.run(KEY, () -> {}));
              return logRecords.stream()
                  .anyMatch(logRecord -> logRecord.getMessage().contains("handed off"));
            });
    redis.sendCommand("SCRIPT", "FLUSH");
    manager.acquire(KEY).close();

    awaitMessage("Connecting to Redis at .*discovery.*");
    awaitMessage("Lock \"k\".*: requesting");
    awaitMessage("Lock \"k\".*: received \"Granted.*");
    awaitMessage("Lock \"k\".*: handed off to a local waiter");
    awaitMessage("Lock \"k\".*: releasing");
    awaitMessage("Resending WAIT of \"k\".*NOSCRIPT.*");
    awaitMessage("Reconnecting to Redis at .*handshake.*");

    redis.suspend();
    assertThatThrownBy(() -> manager.acquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class);
    awaitMessage("A batch of \\d+ operations for Redis at .* failed.");
    redis.resume();
    managers.close();
    awaitMessage("Retiring the session of Redis at .*");
  }

  private void awaitMessage(String regex) {
    await()
        .untilAsserted(
            () ->
                assertThat(logRecords)
                    .filteredOn(logRecord -> logRecord.getLevel().equals(Level.FINE))
                    .extracting(LogRecord::getMessage)
                    .anyMatch(message -> message.matches(regex)));
  }

  /** Acquires through a transport that applies {@code commandRewriter} to each command. */
  private void assertInternalError(
      UnaryOperator<Command> commandRewriter, Class<? extends Throwable> expectedLoggedType) {
    ManagerConfig config =
        ManagerConfig.readFrom(
            PropertySource.of(
                Map.of("lock.redis.address", redis.getAddress(), "lock.redis.timeout", "30s", "lock.redis.restart-grace", "0")),
            "");
    RedisConfig redisConfig = config.redis();
    KeyLayout layout = new KeyLayout(redisConfig.keyPrefix(), true);
    try (Scheduler scheduler = new SystemScheduler();
        LockStore store =
            new RedisLockStore(
                redisConfig,
                layout,
                new OperationRouter(
                    redisConfig,
                    scheduler,
                    RewritingTransport.wrapTransport(
                        new RedissonTransport(redisConfig, scheduler), commandRewriter),
                    layout,
                    new DuplicateServerDetector(redisConfig)), scheduler)) {
      LockOptions options = new LockOptions(1, false, SECONDS.toNanos(15), true, 0, 0, "", "");

      assertThat(store.acquire(new AcquireAttempt("k", 1, options, 0), false))
          .failsWithin(Duration.ofSeconds(30))
          .withThrowableThat()
          .havingCause()
          .isInstanceOfSatisfying(
              StoreException.class,
              failure ->
                  assertThat(failure.getKind()).isEqualTo(StoreException.Kind.INTERNAL_ERROR))
          .withMessageNotContaining("Redis at");
    }
    assertThat(logRecords)
        .filteredOn(logRecord -> logRecord.getLevel().equals(Level.SEVERE))
        .extracting(LogRecord::getThrown)
        .singleElement()
        .isInstanceOf(expectedLoggedType)
        .matches(thrown -> thrown.getStackTrace().length > 0);
  }
}
