package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockHandle;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.redis.transport.TransportException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthenticationAndAclTest extends SingleServerTestBase {
  @Test
  void failsImmediatelyOnWrongPasswordWithoutRevealingIt() {
    redis.sendCommand("ACL", "SETUSER", "shop", "on", ">right", "~*", "&*", "+@all");

    Throwable thrown =
        catchThrowable(
            () ->
                managers
                    .openManager(
                        redis.getAddress(), "redis.username=shop", "redis.password=hunter2")
                    .acquire(KEY.waitForever()));

    assertThat(thrown)
        .isInstanceOf(LockUnavailableException.class)
        .hasRootCauseInstanceOf(TransportException.class)
        .hasMessageContaining("lock.redis.password")
        .hasStackTraceContaining("WRONGPASS");
    assertThat(ErrorReportingTest.formatStackTrace(thrown)).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"+info", "-info"})
  void supportsAclUserRestrictedToPrefix(String info) {
    redis.sendCommand(
        "ACL",
        "SETUSER",
        "shop",
        "on",
        ">p@ss:,%",
        "resetchannels",
        "~lock:*",
        "&lock:*",
        "+@all",
        "-@dangerous",
        info);
    String address = "redis://shop:p@ss:,%@127.0.0.1:" + redis.getPort() + "/2";
    LockHandle held = managers.connectManager(address).acquire(KEY);
    CompletionStage<LockHandle> waiter = managers.connectManager(address).acquireAsync(KEY);

    assertThat(redis.listKeys()).as("database 0").isEmpty();
    held.close();

    assertThat(waiter).succeedsWithin(ofSeconds(5));
  }

  @Test
  void authenticatesWithPasswordOnly() {
    try (RedisServer protectedServer = new RedisServer("--requirepass", "s3cret")) {
      assertThat(
              isKeyFree(
                  managers.connectManager(protectedServer.getAddress(), "redis.password=s3cret"),
                  "k"))
          .isTrue();
      assertThatThrownBy(
              () -> managers.openManager(protectedServer.getAddress()).acquire(KEY.waitForever()))
          .hasMessageContaining("lock.redis.password");
    }
  }

  @Test
  void locksWithoutCommandsThatManagedServicesRemove() {
    String[] options =
        Stream.of("CONFIG", "KEYS", "INFO", "WAIT", "CLIENT", "CLUSTER")
            .flatMap(command -> Stream.of("--rename-command", command, ""))
            .toArray(String[]::new);
    try (RedisServer managedServer = new RedisServer(options)) {
      LockHandle held = managers.connectManager(managedServer.getAddress()).acquire(KEY);
      CompletionStage<LockHandle> waiter =
          managers.connectManager(managedServer.getAddress()).acquireAsync(KEY);

      held.close();

      assertThat(waiter).succeedsWithin(ofSeconds(5));
      assertThatThrownBy(
              () ->
                  managers
                      .openManager(managedServer.getAddress(), "redis.mode=replicated")
                      .acquire(KEY.waitForever()))
          .hasMessageContainingAll("lock.redis.mode=replicated", "INFO");
    }
  }

  @Test
  void grantsWaiterByPollingWhenChannelsAreDenied() {
    redis.sendCommand("ACL", "SETUSER", "shop", "on", ">pw", "resetchannels", "~lock:*", "+@all");
    LockHandle held = managers.connectManager(redis.getAddress()).acquire(KEY);
    CompletableFuture<LockHandle> waiter =
        ContractTestBase.startWaiter(
            managers.connectManager(redis.getAddress(), "redis.username=shop", "redis.password=pw"),
            KEY);

    held.close();

    assertThat(waiter).succeedsWithin(ofSeconds(5));
  }
}
