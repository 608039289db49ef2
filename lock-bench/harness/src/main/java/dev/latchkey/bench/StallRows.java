package dev.latchkey.bench;

import static dev.latchkey.bench.report.Target.expectBelow;

import dev.latchkey.bench.environment.ForkedJvmEnvironment;
import dev.latchkey.bench.environment.RedisTopology;
import dev.latchkey.bench.forked.StallBenchmark;
import dev.latchkey.bench.load.KeyPattern;
import dev.latchkey.bench.load.LockKind;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.report.Variant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The group {@code stall}: how soon each lock kind regains its grant rate after a 3 s stall. */
final class StallRows {
  static final List<BenchmarkRow> ROWS =
      Stream.of(
              createRows("exclusive", "Stalled exclusive lock", KeyPattern.HOT, LockKind.EXCLUSIVE),
              createRows("read", "Read lock behind a 3 s write", KeyPattern.HOT, LockKind.READ),
              createRows("fair", "Stalled fair lock", KeyPattern.HOT, LockKind.FAIR),
              createRows(
                  "semaphore",
                  "Stalled semaphore of 8 permits",
                  KeyPattern.HOT,
                  LockKind.SEMAPHORE),
              createRows(
                  "multi-key",
                  "Stalled multi-key lock",
                  KeyPattern.PRIVATE_AND_HOT,
                  LockKind.EXCLUSIVE),
              Stream.of(
                  createRow(
                      "stall-read-open-loop",
                      "Read lock behind a 3 s write, 2,000 arrivals a second",
                      Workload.ofOpenLoop(2_000, LockKind.READ))))
          .flatMap(rows -> rows)
          .toList();

  private StallRows() {}

  private static Stream<BenchmarkRow> createRows(
      String kindName, String title, KeyPattern keyPattern, LockKind kind) {
    return Stream.of(1_000, 10_000)
        .map(
            callerCount ->
                createRow(
                    "stall-" + kindName + "-" + callerCount,
                    String.format(Locale.ROOT, "%s, %,d callers", title, callerCount),
                    Workload.of(callerCount, keyPattern, kind, 0).withVirtualThreads()));
  }

  private static BenchmarkRow createRow(String name, String title, Workload workload) {
    return BenchmarkRow.of(
            name,
            title,
            config ->
                new ForkedJvmEnvironment(
                    config.withoutJvmReuse(),
                    StallBenchmark.class,
                    workload,
                    RedisTopology.LOOPBACK),
            Variant.LATCHKEY)
        .withTimingProfile(TimingProfile.STALL)
        .withTargets(expectBelow(2, Metric.RECOVERY_SECONDS), expectBelow(1, Metric.FAILED_CALLS));
  }
}
