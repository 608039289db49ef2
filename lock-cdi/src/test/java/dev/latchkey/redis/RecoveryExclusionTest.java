package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Data losses that a rival could miss. None may result in two holders. */
class RecoveryExclusionTest extends RecoveryTestBase {
  @Test
  void keepsLockWhileNewNodeWaitsThroughEmptyRestart() {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockHandle held = managers.connectManager(proxy.getAddress()).acquire(KEY);
    awaitConfirmation();
    proxy.partition();
    redis.kill();
    LockManager newNode = openNewNode(redis.getAddress());
    CompletableFuture<LockHandle> next = startRival(newNode, held);

    redis.restartEmpty();
    // The new node connects first, and waits for longer than the minimum recovery.
    sleep(ofSeconds(3));
    proxy.restore();

    assertEarlyGrant(newNode, "free");
    assertExcludesUntilRelease(held, newNode, next);
  }

  @Test
  void delaysNewNodeUntilPartitionedHolderIsInvalid() {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockHandle first =
        managers.connectManager(proxy.getAddress(), SHORT_GRACE_SETTING).acquire(KEY);
    awaitConfirmation();
    proxy.partition();
    redis.kill();
    CompletableFuture<LockHandle> next =
        startRival(openNewNode(redis.getAddress(), SHORT_GRACE_SETTING), first);

    redis.restartEmpty();

    next.join().close();
  }

  @ParameterizedTest
  @CsvSource({"lease=15s, lease=5s", "redis.restart-grace=10s, redis.restart-grace=4s"})
  void waitsForLongestValidityOfAnyNode(String holderSetting, String rivalSetting) {
    RedisServer redis = startServer();
    FaultyProxy proxy = startProxy(redis);
    LockManager holder = managers.connectManager(proxy.getAddress(), holderSetting);
    LockManager rival = managers.connectManager(redis.getAddress(), rivalSetting);
    awaitConfirmation();
    LockHandle first = holder.acquire(KEY);
    proxy.partition();

    redis.restartEmpty();

    assertGrantAfterLoss(rival, first);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void detectsRestartFromSnapshotWhenInfoIsDenied(boolean isHolderPartitioned) {
    RedisServer redis =
        startServer("--user", "shop", "on", ">pw", "~*", "&*", "+@all", "-@dangerous");
    FaultyProxy proxy = startProxy(redis);
    String[] settings = {
      "redis.username=shop",
      "redis.password=pw",
      isHolderPartitioned ? SHORT_GRACE_SETTING : "redis.restart-grace=15s"
    };
    LockManager holder = managers.connectManager(proxy.getAddress(), settings);
    LockManager rival = managers.connectManager(redis.getAddress(), settings);
    awaitConfirmation();
    redis.sendCommand("SAVE");
    LockHandle first = holder.acquire(KEY);
    if (isHolderPartitioned) {
      proxy.partition();
    }

    redis.restart();

    if (isHolderPartitioned) {
      assertGrantAfterLoss(rival, first);
    } else {
      assertSurvivesEarlyEnd(first, rival);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void excludesNewRivalAfterFlushOfServerInBareMajority(boolean isThirdServerUnreachable) {
    List<RedisServer> servers = List.of(startServer(), startServer(), startServer());
    List<FaultyProxy> proxies = servers.stream().map(this::startProxy).toList();
    String[] settings = {"redis.mode=quorum", SHORT_GRACE_SETTING};
    LockManager holder =
        managers.connectManager(
            proxies.stream().map(FaultyProxy::getAddress).collect(Collectors.joining(",")),
            settings);
    // An empty store on a younger server is in recovery regardless of the holder.
    sleep(SHORT_GRACE.plusSeconds(1));
    servers.getLast().sendCommand("SET", "lock:k", "another library");
    LockHandle first = holder.acquire(KEY);
    if (isThirdServerUnreachable) {
      proxies.getLast().partition();
    }
    // The acquisition does not wait for the third server's refusal.
    sleep(ofMillis(500));
    servers.getLast().sendCommand("DEL", "lock:k");

    servers.getFirst().sendCommand("FLUSHALL");

    LockManager rival =
        openNewNode(ManagerFixture.joinAddresses(servers.toArray(RedisServer[]::new)), settings);
    CompletableFuture<LockHandle> next = startRival(rival, first);
    sleep(SHORT_GRACE.plusSeconds(2));
    first.close();
    next.join().close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void detectsRestartOfUnwatchedShardBehindOneEndpoint(boolean isHolderPartitioned)
      throws IOException {
    ClusterDeployment cluster =
        registerResource(new ClusterDeployment(2, false, false, ofMinutes(1)));
    ShardingProxy endpoint = registerResource(new ShardingProxy(cluster.getServers().reversed()));
    FaultyProxy proxy = registerResource(new FaultyProxy(endpoint.getPort()));
    String prefix = findUnwatchedPrefix(cluster);

    LockManager holder = managers.connectManager(proxy.getAddress(), "prefix=" + prefix);
    LockManager rival =
        managers.connectManager("127.0.0.1:" + endpoint.getPort(), "prefix=" + prefix);
    awaitConfirmation();
    LockHandle first = holder.acquire(KEY);
    if (isHolderPartitioned) {
      proxy.partition();
    }

    cluster.getServers().getFirst().restartEmpty();

    CompletableFuture<LockHandle> next = startRival(rival, first);
    if (isHolderPartitioned) {
      next.join().close();
    } else {
      sleep(DEFAULT_GRACE.plusSeconds(1));
      assertExcludesUntilRelease(first, rival, next);
    }
  }

  @Test
  void keepsKeyOfJobThatEndsAfterItsHiddenShardHasRestarted() throws IOException {
    ClusterDeployment cluster =
        registerResource(new ClusterDeployment(2, false, false, ofMinutes(1)));
    ShardingProxy endpoint = registerResource(new ShardingProxy(cluster.getServers().reversed()));
    String prefixSetting = "prefix=" + findUnwatchedPrefix(cluster);
    LockManager holder = managers.connectManager("127.0.0.1:" + endpoint.getPort(), prefixSetting);
    LockManager rival = managers.connectManager("127.0.0.1:" + endpoint.getPort(), prefixSetting);
    awaitConfirmation();

    holder.run(
        KEY.holdAtLeast(ofMinutes(5)).lease(ofMinutes(1)),
        () -> {
          cluster.getServers().getFirst().restartEmpty();
          cluster.awaitHealthy();
        });

    assertThat(rival.tryAcquire(KEY.waitFor(DEFAULT_GRACE.plusSeconds(5)))).isEmpty();
  }

  /** Returns a prefix that puts {@link #KEY} on the first server. Nodes watch the last one. */
  private static String findUnwatchedPrefix(ClusterDeployment cluster) {
    return IntStream.range(0, 100)
        .mapToObj(index -> "lock" + index + ":")
        .filter(prefix -> cluster.findPrimary(prefix + "k").equals(cluster.getServers().getFirst()))
        .findFirst()
        .orElseThrow();
  }
}
