package dev.latchkey.bench;

import static dev.latchkey.bench.environment.RedisTopology.LOOPBACK;
import static dev.latchkey.bench.load.KeyPattern.PRIVATE;
import static dev.latchkey.bench.report.Target.expectBelow;
import static dev.latchkey.bench.report.Variant.ANNOTATION;
import static dev.latchkey.bench.report.Variant.LATCHKEY;
import static dev.latchkey.bench.report.Variant.PROGRAMMATIC;
import static dev.latchkey.bench.report.Variant.REENTRY;

import dev.latchkey.bench.environment.ForkedJvmEnvironment;
import dev.latchkey.bench.environment.JmhEnvironment;
import dev.latchkey.bench.forked.HeldLocksBenchmark;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Workload;
import java.util.List;

/** The rows of the group {@code table} that measure the cost of a call and of a held lock. */
final class OverheadRows {
  private static final Workload UNCONTENDED = Workload.of(64, PRIVATE);

  static final List<BenchmarkRow> ROWS =
      List.of(
          BenchmarkRow.of(
                  "in-process",
                  "A call in Weld",
                  JmhEnvironment::new,
                  ANNOTATION,
                  PROGRAMMATIC,
                  REENTRY)
              .withTimingProfile(TimingProfile.MICROBENCHMARK)
              .withTargets(
                  expectBelow(1, Metric.CALL_MICROS)
                      .asDifferenceFrom(PROGRAMMATIC)
                      .withVariant(ANNOTATION),
                  expectBelow(1, Metric.CALL_MICROS).withVariant(REENTRY),
                  // An extra round trip would add at least 1 command per call. The commands
                  // inside the script vary by less than 0.5.
                  expectBelow(0.5, Metric.REDIS_COMMANDS)
                      .asDifferenceFrom(PROGRAMMATIC)
                      .withVariant(ANNOTATION),
                  expectBelow(0.5, Metric.REDIS_COMMANDS).withVariant(REENTRY)),
          BenchmarkRow.of(
                  "held",
                  "100,000 locks held, with 64 threads of load",
                  config ->
                      new ForkedJvmEnvironment(
                          config.withoutJvmReuse(),
                          HeldLocksBenchmark.class,
                          UNCONTENDED,
                          LOOPBACK),
                  LATCHKEY)
              .withTimingProfile(TimingProfile.LEASE_DURATION)
              .withTargets(
                  expectBelow(1_000, Metric.HEAP_BYTES_PER_LOCK),
                  expectBelow(1, Metric.LOST_LOCKS)));

  private OverheadRows() {}
}
