package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.createNoWaitRequest;
import static dev.latchkey.redis.ManagerFixture.isKeyFree;
import static dev.latchkey.redis.ManagerFixture.runConcurrently;
import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.redis.transport.TransportException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class QuorumFaultsTest {
  private static final LockRequest KEY = LockRequest.of("k");
  private static final String QUORUM = "redis.mode=quorum";

  private final List<RedisServer> servers = new ArrayList<>();
  private final RedisServer firstServer = startServer();
  private final RedisServer secondServer = startServer();
  private final RedisServer thirdServer = startServer();
  private final ManagerFixture managers = new ManagerFixture();

  private RedisServer startServer() {
    servers.add(new RedisServer());
    return servers.getLast();
  }

  private LockManager connectManager(String... config) {
    return managers.connectManager(
        ManagerFixture.joinAddresses(servers.toArray(RedisServer[]::new)),
        Stream.concat(Stream.of(QUORUM), Stream.of(config)).toArray(String[]::new));
  }

  @AfterEach
  void closeServers() {
    managers.close();
    servers.forEach(RedisServer::close);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void doesNotWaitForSuspendedMinority(boolean beforeStart) {
    if (beforeStart) {
      thirdServer.suspend();
    }
    long startNanos = System.nanoTime();
    List<LockManager> twoManagers =
        List.of(connectManager("redis.timeout=20s"), connectManager("redis.timeout=20s"));
    thirdServer.suspend();
    int[] count = new int[1];

    runConcurrently(
        8,
        i ->
            IntStream.range(0, 25)
                .forEach(round -> twoManagers.get(i % 2).run(KEY, () -> count[0]++)));

    assertThat(count[0]).isEqualTo(200);
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(ofSeconds(10));
    thirdServer.resume();
  }

  @Test
  void failsAndRollsBackMinorityGrantWithoutMajority() {
    LockManager manager = connectManager();
    secondServer.kill();
    thirdServer.kill();

    assertThatThrownBy(() -> manager.tryAcquire(createNoWaitRequest("k")))
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("no majority")
        .hasRootCauseInstanceOf(TransportException.class);

    await().untilAsserted(() -> assertThat(firstServer.listKeys()).isEmpty());
  }

  @Test
  void toleratesTwoOfFiveFailuresAndSignalsLossOnThird() {
    RedisServer fourthServer = startServer();
    RedisServer fifthServer = startServer();
    LockHandle held = connectManager().acquire(KEY.lease(ofSeconds(1)));
    await().until(() -> servers.stream().allMatch(server -> server.listKeys().contains("lock:k")));

    fourthServer.kill();
    fifthServer.kill();
    assertThat(connectManager().tryAcquire(KEY.waitFor(ofMillis(1_500)))).isEmpty();
    assertThat(held.isHeld()).isTrue();

    thirdServer.kill();
    assertThat(held.whenLost()).succeedsWithin(ofSeconds(5));
  }

  @Test
  void increasesTokensAcrossDifferentMajorities() {
    // As if this server's clock were a day ahead.
    firstServer.sendCommand(
        "HSET", "lock:\u0001store", "counter", (System.currentTimeMillis() + 86_400_000) * 1_000);
    thirdServer.suspend();
    long firstToken = connectManager("redis.timeout=500ms").call(KEY, handle -> handle.token());
    thirdServer.resume();
    firstServer.kill();

    long secondToken = connectManager().call(KEY, handle -> handle.token());

    assertThat(firstToken / 1_024 / 1_000).isGreaterThan(System.currentTimeMillis() + 80_000_000);
    assertThat(secondToken).isGreaterThan(firstToken);
  }

  @Test
  void reclaimsKeyOnServerThatMissedGrant() {
    thirdServer.sendCommand("SET", "lock:k", "foreign");
    LockHandle held = connectManager().acquire(KEY.lease(ofSeconds(1)));
    thirdServer.sendCommand("DEL", "lock:k");
    await().until(() -> thirdServer.listKeys().contains("lock:k"));

    firstServer.kill();
    sleep(ofMillis(1_500));

    assertThat(held.isHeld()).isTrue();
  }

  @Test
  void excludesRestartedServerWhileOthersGrant() {
    LockManager holder = connectManager();
    LockManager contender = connectManager();
    await()
        .until(
            () ->
                servers.stream()
                    .allMatch(
                        server ->
                            ((List<?>) server.sendCommand("PUBSUB", "CHANNELS")).size() == 2));
    thirdServer.sendCommand("SET", "lock:k", "foreign");
    LockHandle heldOnTwoServers = holder.acquire(KEY);
    thirdServer.sendCommand("DEL", "lock:k");

    secondServer.restart();

    assertThat(contender.tryAcquire(KEY.waitFor(ofSeconds(2)))).isEmpty();
    assertThat(heldOnTwoServers.isHeld()).isTrue();
    assertThat(isKeyFree(contender, "other")).isTrue();
  }

  @Test
  void grantsExactlyOneOfConcurrentNoWaitRequests() {
    List<LockManager> contenders = Stream.generate(this::connectManager).limit(3).toList();
    for (int round = 0; round < 100; round++) {
      LockRequest request = createNoWaitRequest("job" + round);
      AtomicInteger grantCount = new AtomicInteger();

      runConcurrently(
          3,
          i ->
              contenders
                  .get(i)
                  .tryAcquire(request)
                  .ifPresent(handle -> grantCount.incrementAndGet()));

      assertThat(grantCount).hasValue(1);
    }
  }

  @Test
  void resendsReleaseToServerThatMissedIt() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(thirdServer.getPort())) {
      LockHandle held =
          managers
              .connectManager(
                  ManagerFixture.joinAddresses(firstServer, secondServer)
                      + ","
                      + proxy.getAddress(),
                  QUORUM,
                  "lease=5m")
              .acquire(KEY.lease(ofSeconds(1)));
      await().until(() -> thirdServer.listKeys().contains("lock:k"));
      proxy.requests.dropConnections();
      sleep(ofMillis(500));
      thirdServer.sendCommand("PERSIST", "lock:k");

      held.close();
      proxy.restore();

      await().untilAsserted(() -> assertThat(thirdServer.listKeys()).isEmpty());
    }
  }

  @Test
  void rejectsFairLocksAndSemaphores() {
    LockManager manager = connectManager();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> manager.acquire(KEY.fair()))
        .withMessageContaining("fair=true");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> manager.acquire(KEY.permits(2)))
        .withMessageContaining("permits=2");
  }

  @Test
  void rejectsDuplicateServer() throws IOException {
    assertThatThrownBy(
            () ->
                managers.openManager(
                    ManagerFixture.joinAddresses(firstServer, secondServer)
                        + ",localhost:"
                        + firstServer.getPort()
                        + "/1",
                    QUORUM))
        .hasMessageContainingAll("lock.redis.address", "twice");
    assertThatThrownBy(
            () ->
                managers.openManager(
                    ManagerFixture.joinAddresses(firstServer, secondServer), QUORUM))
        .hasMessageContaining("odd number");

    try (FaultyProxy alias = new FaultyProxy(firstServer.getPort())) {
      LockManager manager =
          managers.openManager(
              ManagerFixture.joinAddresses(firstServer, secondServer)
                  + ","
                  + alias.getAddress()
                  + "/1",
              QUORUM);
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> manager.run(KEY, () -> {}))
                      .hasMessageContaining("are one server"));
    }
  }
}
