package dev.latchkey.bench;

import static dev.latchkey.bench.environment.RedisTopology.DELAYED;
import static dev.latchkey.bench.environment.RedisTopology.LOOPBACK;
import static dev.latchkey.bench.load.KeyPattern.HOT;
import static dev.latchkey.bench.load.KeyPattern.PRIVATE;
import static dev.latchkey.bench.load.LockKind.EXCLUSIVE;
import static dev.latchkey.bench.load.Metric.RATE;
import static dev.latchkey.bench.report.Target.expectAtLeast;
import static dev.latchkey.bench.report.Target.expectBelow;
import static dev.latchkey.bench.report.Variant.JEDIS;
import static dev.latchkey.bench.report.Variant.LATCHKEY_ASYNC;
import static dev.latchkey.bench.report.Variant.REDISSON;
import static dev.latchkey.bench.report.Variant.REDISSON_ASYNC;
import static dev.latchkey.bench.report.Variant.SPRING;
import static dev.latchkey.bench.report.Variant.SPRING_SPIN;

import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Workload;
import java.util.List;

/** The rows of the group {@code table} that measure exclusive locks on one Redis server. */
final class ExclusiveLockRows {
  private static final Workload SINGLE_THREAD = Workload.of(1, PRIVATE);
  private static final Workload UNCONTENDED = Workload.of(64, PRIVATE);
  private static final Workload HOT_KEY = Workload.of(32, HOT, EXCLUSIVE, 5);

  static final List<BenchmarkRow> ROWS =
      List.of(
          BenchmarkRow.compareWithRedisson("single", "1 thread", SINGLE_THREAD, LOOPBACK)
              .withExtraVariants(JEDIS)
              .withOptionalVariants(SPRING, SPRING_SPIN)
              .withTargets(
                  expectAtLeast(1.3, RATE).asRatioTo(REDISSON),
                  expectAtLeast(1, RATE).asRatioTo(JEDIS).asStretchGoal()),
          BenchmarkRow.compareWithAllPeers(
                  "single-1ms", "1 thread, 1 ms round trip", SINGLE_THREAD, DELAYED)
              .withTargets(expectAtLeast(0.95, RATE).asRatioToBestPeer()),
          BenchmarkRow.compareWithAllPeers(
                  "own-keys", "64 threads, uncontended keys", UNCONTENDED, LOOPBACK)
              .withTargets(
                  expectAtLeast(5, RATE).asRatioTo(REDISSON),
                  expectAtLeast(1.2, RATE).asRatioToBestPeer(),
                  expectAtLeast(2, RATE).asRatioToBestPeer().asStretchGoal(),
                  expectBelow(0.6, Metric.REDIS_CPU_MICROS).asRatioToBestPeer(),
                  expectBelow(0.33, Metric.REDIS_CPU_MICROS).asRatioToBestPeer().asStretchGoal()),
          BenchmarkRow.compareWithAllPeers(
                  "own-keys-1ms",
                  "64 threads, uncontended keys, 1 ms round trip",
                  UNCONTENDED,
                  DELAYED)
              .withTargets(
                  expectAtLeast(0.9, RATE).asRatioToBestPeer(),
                  // Two round trips, after rounding.
                  expectBelow(2.5, Metric.ROUND_TRIPS).asStretchGoal()),
          BenchmarkRow.compareWithAllPeers(
                  "thousand",
                  "1,000 virtual threads or async callers, uncontended keys",
                  Workload.of(1_000, PRIVATE).withVirtualThreads(),
                  LOOPBACK)
              .withExtraVariants(LATCHKEY_ASYNC, REDISSON_ASYNC)
              .withTargets(
                  expectAtLeast(3, RATE).asRatioToBestPeer(),
                  expectAtLeast(5, RATE).asRatioToBestPeer().asStretchGoal(),
                  expectAtLeast(3, RATE).asRatioToBestPeer().withVariant(LATCHKEY_ASYNC),
                  expectAtLeast(5, RATE)
                      .asRatioToBestPeer()
                      .withVariant(LATCHKEY_ASYNC)
                      .asStretchGoal()),
          BenchmarkRow.compareWithAllPeers(
                  "hot-key", "One hot key, 32 threads, 5 µs of work", HOT_KEY, LOOPBACK)
              .withTargets(
                  expectAtLeast(5, RATE).asRatioToBestPeer(),
                  expectAtLeast(95, Metric.LOCK_UTILIZATION_PERCENT).asStretchGoal()),
          BenchmarkRow.compareWithAllPeers(
                  "hot-key-1ms", "One hot key, 1 ms round trip", HOT_KEY, DELAYED)
              .withTargets(
                  expectAtLeast(20, RATE).asRatioToBestPeer(),
                  expectAtLeast(95, Metric.LOCK_UTILIZATION_PERCENT).asStretchGoal()),
          BenchmarkRow.compareWithRedisson(
                  "hot-key-work",
                  "One hot key, 1 ms of work",
                  Workload.of(32, HOT, EXCLUSIVE, 1_000),
                  LOOPBACK)
              .withOptionalVariants(SPRING, SPRING_SPIN, JEDIS)
              .withTimingProfile(TimingProfile.LOW_RATE)
              .withTargets(
                  expectAtLeast(85, Metric.LOCK_UTILIZATION_PERCENT),
                  expectAtLeast(95, Metric.LOCK_UTILIZATION_PERCENT).asStretchGoal(),
                  expectAtLeast(30, Metric.MIN_CLIENT_SHARE_PERCENT),
                  expectBelow(1, Metric.WAIT_P99_MILLIS).asRatioTo(REDISSON)));

  private ExclusiveLockRows() {}
}
