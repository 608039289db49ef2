package dev.latchkey.redis;

import static dev.latchkey.redis.ManagerFixture.getQueryService;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.admin.LockQueryService;
import dev.latchkey.internal.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ListingAtScaleTest {
  private static final int LOCK_COUNT = 100_000;

  @AutoClose private final RedisServer redis = new RedisServer();
  @AutoClose private final ManagerFixture managers = new ManagerFixture();

  @Test
  void pagesThroughLargeKeyspaceWithBoundedScanCount() throws StoreException {
    redis.sendCommand(
        "EVAL", "for i = 1, 1000000 do redis.call('SET', 'unrelated:' .. i, 1) end return {}", 0);
    String[] longTimeouts = {"lease=10m", "redis.timeout=30s"};
    LockManager holder = managers.connectManager(redis.getAddress(), longTimeouts);
    LockManager operator = managers.connectManager(redis.getAddress(), longTimeouts);
    for (int from = 0; from < LOCK_COUNT; from += 10_000) {
      holder.acquire(
          LockRequest.of(IntStream.range(from, from + 10_000).mapToObj(i -> "k" + i).toList())
              .waitFor(ofMinutes(1)));
    }
    redis.sendCommand("CONFIG", "RESETSTAT");

    Set<String> listedKeys = new HashSet<>();
    LongSummaryStatistics pageMillis = new LongSummaryStatistics();
    for (String prefix : List.of("", "no such key")) {
      String cursor = null;
      do {
        long startNanos = System.nanoTime();
        LockQueryService.Listing page = getQueryService(operator).listLocks(prefix, 1_000, cursor);
        pageMillis.accept(NANOSECONDS.toMillis(System.nanoTime() - startNanos));
        page.locks().forEach(lock -> listedKeys.add(lock.key()));
        cursor = page.next();
      } while (cursor != null);
    }

    System.out.println("Milliseconds a page: " + pageMillis);
    assertThat(listedKeys).hasSize(LOCK_COUNT);
    assertThat(pageMillis.getAverage()).isLessThan(1_000);
    assertThat(redis.readInfoField("cmdstat_keys")).isZero();
    assertThat(redis.readInfoField("cmdstat_scan"))
        .as("steps of at most 2,000 keys")
        .isGreaterThan(1_000);
  }
}
