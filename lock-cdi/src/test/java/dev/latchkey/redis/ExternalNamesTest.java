package dev.latchkey.redis;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.admin.LockState;
import dev.latchkey.internal.store.StoreException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** Literal values that other nodes and users' tools depend on. No rename may change them. */
class ExternalNamesTest extends SingleServerTestBase {
  private final LockManager manager = managers.connectManager(redis.getAddress());

  @Test
  void preservesStoredKeysFieldsAndValues() {
    manager.acquire(KEY.permits(40));
    manager.acquire(LockRequest.of("w"));
    var unused = ContractTestBase.startWaiter(manager, LockRequest.of("w").fair());

    await()
        .untilAsserted(
            () ->
                assertThat(redis.listKeys())
                    .containsExactly(
                        "lock:\u0001expiry:k", "lock:\u0001queue:w", "lock:k", "lock:w"));
    assertThat(queryStrings("HKEYS", "lock:\u0001store"))
        .containsExactlyInAnyOrder(
            "layout",
            "epoch",
            "counter",
            "closedUntil",
            "reign",
            "node",
            "acks",
            "ownCounter",
            "recoveryEpoch",
            "lossAt",
            "earliestEnd",
            "earlyEndEpoch",
            "heartbeatAt",
            "registryEpoch",
            "registryVersion",
            "confirmedVersion",
            "sessionCount",
            "unregisteredUntil",
            "longestGrace",
            "longestGraceUntil");
    assertThat(queryStrings("ZRANGE", "lock:\u0001sessions", 0, -1))
        .singleElement()
        .asString()
        .matches("R[0-9a-z]+");
    assertThat(redis.sendCommand("ZCARD", "lock:\u0001joins")).isEqualTo(1L);
    assertThat(redis.sendCommand("HGET", "lock:\u0001store", "layout")).isEqualTo("1");
    assertThat(String.join("=", queryStrings("HGETALL", "lock:k")))
        .matches("v1:40:u:\\w+:\\d+=\\d{13} \\d{16} \\d{13} \\S+");
    assertThat(String.join(" ", queryStrings("ZRANGE", "lock:\u0001queue:w", 0, -1)))
        .matches("!(v1:1:f:\\w+:\\d+) \\1");
  }

  @Test
  void preservesHolderSuffixesAndJsonStates() throws StoreException {
    manager.run(LockRequest.of("kept").holdAtLeast(ofMinutes(1)), () -> {});
    manager.acquire(LockRequest.of("held"));
    redis.sendCommand("SET", "lock:foreign", "x");
    LockHandle revoked =
        managers.connectManager(proxy.getAddress()).acquire(LockRequest.of("revoked"));
    proxy.partition();
    ManagerFixture.getQueryService(manager).revokeHolder("revoked", revoked.token(), false, "test");

    assertThat(queryStrings("HKEYS", "lock:kept").getFirst()).endsWith(":kept");
    assertThat(queryStrings("HKEYS", "lock:revoked").getFirst()).endsWith(":revoked");
    assertThat(ManagerFixture.listAllLocks(manager, "", 10))
        .hasSize(4)
        .allSatisfy(
            lock ->
                assertThat(lock.holders())
                    .extracting(LockState.Holder::state)
                    .containsExactly(lock.key()));
  }

  @Test
  void preservesMessagesBetweenNodes() throws IOException {
    LockHandle handle = manager.acquire(KEY);
    var unused = ContractTestBase.startWaiter(manager, KEY);
    String[] nameParts = queryStrings("HKEYS", "lock:k").getFirst().split(":", -1);
    String channel = "lock:wake:" + nameParts[3];
    await().until(() -> queryStrings("PUBSUB", "CHANNELS").contains(channel));

    try (Socket subscriber = new Socket(InetAddress.getLoopbackAddress(), redis.getPort())) {
      subscriber.setSoTimeout(30_000);
      subscriber
          .getOutputStream()
          .write("SUBSCRIBE lock:wake:peer\r\n".getBytes(StandardCharsets.UTF_8));
      await().until(() -> queryStrings("PUBSUB", "CHANNELS").contains("lock:wake:peer"));
      redis.sendCommand(
          "PUBLISH", channel, "{\"question\":{\"from\":\"peer\",\"id\":7,\"keys\":[\"k\"]}}");
      String reply =
          new BufferedReader(
                  new InputStreamReader(subscriber.getInputStream(), StandardCharsets.UTF_8))
              .lines()
              .filter(line -> line.startsWith("{"))
              .findFirst()
              .orElseThrow();

      assertThat(
              reply
                  .replaceFirst("\"node\":\"[^\"]+\"", "\"node\":\"n\"")
                  .replaceFirst("Millis\":\\d+", "Millis\":0"))
          .isEqualTo(
              "{'reply':{'id':7,'presence':{'node':'n','grants':{'%s':{'token':%d,'method':''}},'crowds':{'k':[{'method':'','seats':1,'fair':false,'count':1,'ageMillis':0}]}}}}"
                  .replace('\'', '"')
                  .formatted(nameParts[4], handle.token()));
    }

    redis.sendCommand(
        "PUBLISH",
        channel,
        "{\"revoked\":{\"key\":\"k\",\"attempt\":" + nameParts[4] + ",\"by\":\"peer\"}}");
    await().until(() -> !handle.isHeld());
    assertThatThrownBy(handle::ensureHeld).hasMessageContaining("revoked by \"peer\"");
  }

  @Test
  void preservesLossLoggerName() {
    Logger logger = Logger.getLogger("dev.latchkey.core.Hold");
    List<String> messages = new CopyOnWriteArrayList<>();
    logger.setFilter(logRecord -> messages.add(logRecord.getMessage()));
    try {
      LockHandle handle = manager.acquire(KEY);
      redis.sendCommand("DEL", "lock:k");
      handle.close();

      await()
          .until(() -> messages.stream().anyMatch(message -> message.contains("\"k\" was lost")));
    } finally {
      logger.setFilter(null);
    }
  }

  private List<String> queryStrings(String command, Object... arguments) {
    return ((List<?>) redis.sendCommand(command, arguments)).stream().map(String::valueOf).toList();
  }
}
