package dev.latchkey.bench;

import static dev.latchkey.bench.environment.RedisTopology.LOOPBACK;
import static dev.latchkey.bench.load.KeyPattern.HOT;
import static dev.latchkey.bench.load.KeyPattern.PRIVATE;
import static dev.latchkey.bench.load.Metric.RATE;
import static dev.latchkey.bench.report.Target.expectAtLeast;
import static dev.latchkey.bench.report.Variant.REDISSON;

import dev.latchkey.bench.environment.RedisTopology;
import dev.latchkey.bench.load.KeyPattern;
import dev.latchkey.bench.load.LockKind;
import dev.latchkey.bench.load.Workload;
import java.util.List;

/**
 * The rows of the group {@code table} that compare other topologies and lock kinds with Redisson.
 */
final class FeatureRows {
  private static final Workload UNCONTENDED = Workload.of(64, PRIVATE);

  static final List<BenchmarkRow> ROWS =
      List.of(
          createRedissonRow(
              "replica",
              "64 threads, an acknowledging replica",
              UNCONTENDED,
              RedisTopology.REPLICA,
              3),
          createRedissonRow(
              "cluster", "64 threads, a cluster of 3", UNCONTENDED, RedisTopology.CLUSTER, 2),
          createRedissonRow(
              "fair",
              "Fair, one key, 64 threads",
              createHotKeyWorkload(LockKind.FAIR),
              LOOPBACK,
              2),
          createRedissonRow(
              "read-write",
              "One key, 56 readers and 8 writers",
              createHotKeyWorkload(LockKind.READ),
              LOOPBACK,
              2),
          createRedissonRow(
              "semaphore",
              "8 permits, 64 threads",
              createHotKeyWorkload(LockKind.SEMAPHORE),
              LOOPBACK,
              2),
          createRedissonRow(
              "multi-key",
              "10 uncontended keys at once, 64 threads",
              Workload.of(64, KeyPattern.PRIVATE_TEN),
              LOOPBACK,
              2),
          createRedissonRow(
              "quorum",
              "Quorum of 3, 64 threads, uncontended keys",
              UNCONTENDED,
              RedisTopology.QUORUM,
              2));

  private FeatureRows() {}

  private static BenchmarkRow createRedissonRow(
      String name, String title, Workload workload, RedisTopology topology, double minRateRatio) {
    return BenchmarkRow.compareWithRedisson(name, title, workload, topology)
        .withTargets(
            expectAtLeast(minRateRatio, RATE).asRatioTo(REDISSON),
            expectAtLeast(5, RATE).asRatioTo(REDISSON).asStretchGoal());
  }

  private static Workload createHotKeyWorkload(LockKind kind) {
    return Workload.of(64, HOT, kind, 5);
  }
}
