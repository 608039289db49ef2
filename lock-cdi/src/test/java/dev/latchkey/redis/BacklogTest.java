package dev.latchkey.redis;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Long queues and many holders. Counts Redis's work, which does not depend on the machine's load.
 */
class BacklogTest extends SingleServerTestBase {
  private static final String QUEUE = "lock:\u0001queue:k";
  private static final LockRequest LONG_WAIT = KEY.waitFor(ofMinutes(2)).lease(ofMinutes(5));

  private final LockManager firstManager = openManager();
  private final LockManager secondManager = openManager();

  @Test
  void readerBacklogCostsABoundedNumberOfCommandsPerReader() {
    LockHandle writer = firstManager.acquire(KEY);
    List<CompletableFuture<LockHandle>> readers = startWaiters(3_000, LONG_WAIT.shared());

    long commandCount =
        countCommands(
            () -> {
              writer.close();
              readers.forEach(CompletableFuture::join);
            });

    assertThat(commandCount / readers.size()).isLessThan(50);
  }

  @Test
  void readerIsNotRefusedBehindOtherReaders() {
    writeWaiters(1_000, 0, ofMinutes(1).toMillis());

    assertThat(firstManager.tryAcquire(KEY.shared().waitFor(ZERO))).isPresent();
  }

  @Test
  void readerStaysBehindAWriterAtTheEndOfALongQueue() {
    LockHandle reader = firstManager.acquire(KEY.shared());
    writeWaiters(1_000, 0, ofSeconds(3).toMillis());
    CompletableFuture<LockHandle> writer = ContractTestBase.startWaiter(secondManager, KEY.fair());
    await().until(() -> listQueuedNames().stream().anyMatch(name -> name.startsWith("v1:1:f")));

    assertThat(firstManager.tryAcquire(KEY.shared().waitFor(ofSeconds(1)))).isEmpty();
    reader.close();
    assertThat(writer).succeedsWithin(ofSeconds(20));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "fair", "permits"})
  void onlyTheFirstWaitersOfANodePollAndAllAreGranted(String kind) {
    LockRequest request =
        switch (kind) {
          case "shared" -> LONG_WAIT.shared();
          case "fair" -> LONG_WAIT.fair();
          default -> LONG_WAIT.permits(1_000);
        };
    List<LockHandle> holders =
        kind.equals("permits") ? acquireMany(1_000, request) : List.of(firstManager.acquire(KEY));
    List<CompletableFuture<LockHandle>> waiters = startWaiters(2_000, request);

    await().atMost(ofSeconds(30)).until(() -> listQueuedNames().size() <= 128);
    assertThat(waiters).noneMatch(Future::isDone);

    List<CompletableFuture<Void>> releases =
        waiters.stream().map(waiter -> waiter.thenAccept(LockHandle::close)).toList();
    holders.forEach(LockHandle::close);
    releases.forEach(CompletableFuture::join);
    awaitNoKeys();
  }

  @Test
  void fairOrderHoldsAcrossNodesBeyondThePollingWaiters() {
    LockHandle holder = firstManager.acquire(KEY);
    List<CompletableFuture<Long>> tokens = new ArrayList<>();
    for (int index = 0; index < 400; index++) {
      // Runs of 100 per node, so that a node's later waiters precede the other node's first.
      LockManager manager = index / 100 % 2 == 0 ? firstManager : secondManager;
      long lastTicket = readLastTicket();
      tokens.add(
          manager
              .acquireAsync(LONG_WAIT.fair())
              .thenApply(BacklogTest::closeAndGetToken)
              .toCompletableFuture());
      while (readLastTicket() <= lastTicket) {
        Thread.onSpinWait();
      }
    }
    await().atMost(ofSeconds(30)).until(() -> listQueuedNames().size() <= 128);

    holder.close();

    assertThat(tokens.stream().map(CompletableFuture::join).toList()).isSorted();
  }

  @Test
  void parkedFairReadersPrecedeLaterWriterOnOtherNode() {
    LockHandle holder = firstManager.acquire(KEY);
    List<CompletableFuture<Long>> readerTokens =
        startWaiters(250, LONG_WAIT.shared().fair()).stream()
            .map(reader -> reader.thenApply(BacklogTest::closeAndGetToken))
            .toList();
    await().atMost(ofSeconds(30)).until(() -> listQueuedNames().size() == 64);
    CompletableFuture<LockHandle> writer = ContractTestBase.startWaiter(firstManager, KEY.fair());

    holder.close();

    long writerToken = closeAndGetToken(writer.join());
    assertThat(readerTokens).allMatch(token -> token.join() < writerToken);
  }

  @Test
  void expiredWaitersAreRemovedInBoundedSteps() {
    writeWaiters(20_000, 1, -1);

    long scriptCountBefore = redis.readInfoField("cmdstat_evalsha");

    assertThat(firstManager.tryAcquire(KEY.waitFor(ZERO))).isPresent();

    assertThat(redis.readInfoField("cmdstat_evalsha") - scriptCountBefore).isBetween(50L, 200L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void refusalDoesNotReadTheHolders(boolean semaphore) {
    acquireMany(2_000, semaphore ? LONG_WAIT.permits(2_000) : LONG_WAIT.shared());
    LockRequest refused = (semaphore ? KEY.permits(2_000) : KEY).waitFor(ZERO);
    redis.sendCommand("CONFIG", "SET", "slowlog-log-slower-than", 0);
    redis.sendCommand("SLOWLOG", "RESET");

    assertThat(secondManager.tryAcquire(refused)).isEmpty();

    assertThat(redis.sendCommand("SLOWLOG", "GET", 128).toString())
        .contains("HRANDFIELD, lock:k, 1,")
        .doesNotContainPattern("HGETALL|HSCAN|HRANDFIELD, lock:k, \\d\\d");
  }

  @Test
  void findsOneExpiredPermitAmongThousandsWithoutWaiting() {
    LockRequest permit = LONG_WAIT.permits(3_000);
    List<LockHandle> holders = acquireMany(2_999, permit);
    LockManager partitioned = managers.connectManager(proxy.getAddress());
    partitioned.acquire(permit.lease(ofSeconds(1)).renew(false));
    proxy.partition();
    await().until(() -> countLiveHolders() == 2_999);

    secondManager.acquire(permit.waitFor(ZERO)).close();

    holders.forEach(LockHandle::close);
    awaitNoKeys();
  }

  @Test
  void expiredPermitOfANodeThatKeepsNoIndexIsFound() {
    writeHolders(0, 1_999, 2_000, ofMinutes(5).toMillis());
    writeHolders(1_999, 1, 2_000, -1);

    assertThat(firstManager.tryAcquire(KEY.permits(2_000).waitFor(ofSeconds(30)))).isPresent();
  }

  @Test
  void expiredPermitIsFoundDespiteStaleIndexEntries() {
    // A node that keeps no index also leaves the entries of the holders that it releases.
    for (int index = 0; index < 40; index++) {
      redis.sendCommand(
          "ZADD", "lock:\u0001expiry:k", readServerMillis() + 300_000, "stale" + index);
    }
    writeHolders(0, 40, 40, -1);

    assertThat(firstManager.tryAcquire(KEY.permits(40).waitFor(ZERO))).isPresent();
  }

  @Test
  void grantsWriterAfterThousandsOfReadersExpire() {
    writeHolders(0, 5_000, 0, -1);

    assertThat(firstManager.tryAcquire(KEY.waitFor(ZERO))).isPresent();
  }

  private LockManager openManager() {
    return managers.connectManager(
        redis.getAddress(), "redis.timeout=20s", "redis.restart-grace=5m");
  }

  private static long closeAndGetToken(LockHandle handle) {
    handle.close();
    return handle.token();
  }

  private List<LockHandle> acquireMany(int count, LockRequest request) {
    return IntStream.range(0, count)
        .mapToObj(index -> firstManager.acquireAsync(request).toCompletableFuture())
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }

  /** Returns once the first request of each waiter has been sent. */
  private List<CompletableFuture<LockHandle>> startWaiters(int count, LockRequest request) {
    List<CompletableFuture<LockHandle>> waiters =
        IntStream.range(0, count)
            .mapToObj(index -> secondManager.acquireAsync(request).toCompletableFuture())
            .toList();
    // First requests are sent in order, so this one returns after theirs have been sent.
    secondManager.acquire(LockRequest.of("barrier").waitFor(ofSeconds(60))).close();
    return waiters;
  }

  private long countCommands(Runnable action) {
    long initialCount = redis.readInfoField("total_commands_processed");
    action.run();
    return redis.readInfoField("total_commands_processed") - initialCount;
  }

  private List<String> listQueuedNames() {
    return ((List<?>) redis.sendCommand("ZRANGEBYSCORE", QUEUE, "(0", "+inf"))
        .stream().map(String::valueOf).toList();
  }

  private long readLastTicket() {
    return (Long)
        redis.sendCommand(
            "EVAL",
            "return tonumber(redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2]) or 0",
            1,
            QUEUE);
  }

  private long readServerMillis() {
    return (Long)
        redis.sendCommand(
            "EVAL", "local t = redis.call('TIME') return t[1] * 1000 + t[2] / 1000", 0);
  }

  private long countLiveHolders() {
    long nowMillis = readServerMillis();
    return ((List<?>) redis.sendCommand("HVALS", "lock:k"))
        .stream()
            .mapToLong(value -> Long.parseLong(value.toString().split(" ", 2)[0]))
            .filter(expiryMillis -> expiryMillis > nowMillis)
            .count();
  }

  /** Writes the queue entries of fair waiters on a node that never polls. */
  private void writeWaiters(int count, int maxHolders, long ttlMillis) {
    long nowMillis = readServerMillis();
    redis.sendCommand(
        "EVAL",
        "for i = 1, ARGV[1] do local name = ARGV[2] .. i redis.call('ZADD', KEYS[1],"
            + " string.format('%.0f', ARGV[3] + i), name, ARGV[4], '!' .. name) end",
        1,
        QUEUE,
        count,
        "v1:" + maxHolders + ":f:remote:",
        (nowMillis - 1_000) * 1_000,
        -(nowMillis + ttlMillis));
  }

  /** Writes holders as layout 1 requires them, with no expiry index. */
  private void writeHolders(int firstId, int count, int maxHolders, long ttlMillis) {
    long nowMillis = readServerMillis();
    redis.sendCommand(
        "EVAL",
        "for i = 1, ARGV[1] do redis.call('HSET', KEYS[1], ARGV[2] .. (ARGV[3] + i), ARGV[4]) end"
            + " redis.call('PEXPIRE', KEYS[1], 300000)",
        1,
        "lock:k",
        count,
        "v1:" + maxHolders + ":u:remote:",
        firstId,
        (nowMillis + ttlMillis) + " 1 " + nowMillis + " remote");
  }
}
