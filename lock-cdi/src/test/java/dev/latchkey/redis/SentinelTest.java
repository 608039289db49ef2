package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.PortAllocator;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
class SentinelTest {
  private static final LockRequest KEY = LockRequest.of("k");

  @AutoClose
  private static final SentinelDeployment REDIS = new SentinelDeployment(1, false, ofSeconds(1));

  @AutoClose private final ManagerFixture managers = new ManagerFixture();

  @Test
  void failsOverUnderLoadAndResubscribes() {
    RedisServer oldPrimary = REDIS.findPrimary("");
    try (ContentionLoad load =
        new ContentionLoad(
            managers.connectManager(REDIS, "redis.restart-grace=4s"),
            managers.connectManager(REDIS, "redis.restart-grace=4s"))) {
      oldPrimary.kill();

      await().atMost(ofSeconds(90)).until(() -> !REDIS.findPrimary("").equals(oldPrimary));
      load.awaitProgress();
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          (List<?>)
                              REDIS.findPrimary("").sendCommand("PUBSUB", "CHANNELS", "lock:*"))
                      .hasSize(2));
      oldPrimary.restartEmpty();
      REDIS.awaitHealthy();
      load.awaitProgress();
    }
    await().untilAsserted(() -> assertThat(REDIS.listKeys()).isEmpty());
  }

  @Test
  void rediscoversPrimaryThroughRestartedSentinels() throws IOException {
    try (SentinelDeployment redis = new SentinelDeployment(1, false, ofMillis(500));
        ManagerFixture localManagers = new ManagerFixture()) {
      LockManager manager = localManagers.connectManager(redis, "redis.restart-grace=4s");
      List<RedisServer> otherSentinels = redis.getSentinels().subList(1, 3);
      otherSentinels.forEach(RedisServer::kill);
      sleep(ofMillis(2_500));
      redis.getSentinels().getFirst().kill();
      otherSentinels.forEach(RedisServer::restart);

      redis.getServers().getFirst().kill();

      assertThat(manager.call(KEY.lease(ofSeconds(15)).waitFor(ofSeconds(120)), () -> "ran"))
          .isEqualTo("ran");
    }
  }

  @Test
  void usesSeparateCredentialsForServersAndSentinels() {
    REDIS
        .getServers()
        .forEach(
            server ->
                server.sendCommand(
                    "ACL",
                    "SETUSER",
                    "shop",
                    "on",
                    ">pw",
                    "resetchannels",
                    "~lock:*",
                    "&lock:*",
                    "+@all",
                    "-@dangerous",
                    "+info"));
    REDIS
        .getSentinels()
        .forEach(server -> server.sendCommand("ACL", "SETUSER", "reader", "on", ">other", "+@all"));

    LockManager manager =
        managers.connectManager(
            REDIS,
            "redis.username=shop",
            "redis.password=pw",
            "redis.sentinel-username=reader",
            "redis.sentinel-password=other",
            "redis.database=3");

    manager.run(
        KEY,
        () ->
            assertThat((String) REDIS.findPrimary("").sendCommand("INFO", "keyspace"))
                .contains("db3:keys=4"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis.sentinel-password=",
        "redis.sentinel-password=wrong",
        "redis.sentinel-master=other"
      })
  void namesMisconfiguredProperty(String setting) {
    assertThatThrownBy(() -> managers.openManager(REDIS, setting).acquire(KEY))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("lock." + setting.substring(0, setting.indexOf('=')));
  }

  @Test
  void skipsUnreachableSentinel() {
    String addresses =
        "127.0.0.1:"
            + PortAllocator.findFreePort()
            + ","
            + REDIS.getSettings().get("lock.redis.address");

    assertThat(isKeyFree(managers.connectManager(REDIS, "redis.address=" + addresses), "k"))
        .isTrue();
  }
}
