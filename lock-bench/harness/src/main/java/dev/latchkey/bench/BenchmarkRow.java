package dev.latchkey.bench;

import static dev.latchkey.bench.report.Variant.JEDIS;
import static dev.latchkey.bench.report.Variant.LATCHKEY;
import static dev.latchkey.bench.report.Variant.REDISSON;
import static dev.latchkey.bench.report.Variant.SPRING;
import static dev.latchkey.bench.report.Variant.SPRING_SPIN;

import dev.latchkey.bench.environment.BenchmarkEnvironment;
import dev.latchkey.bench.environment.ForkedJvmEnvironment;
import dev.latchkey.bench.environment.RedisTopology;
import dev.latchkey.bench.forked.ThroughputBenchmark;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.report.Target;
import dev.latchkey.bench.report.Variant;
import java.util.List;
import java.util.stream.Stream;

/**
 * One benchmark that the command line can select: a workload, the variants that run it, and their
 * targets.
 *
 * @param defaultVariants the variants that run if {@code --libraries} is absent
 * @param optionalVariants the variants that run only if {@code --libraries} names them
 */
record BenchmarkRow(
    String name,
    String title,
    BenchmarkEnvironment.Factory environmentFactory,
    List<Variant> defaultVariants,
    List<Variant> optionalVariants,
    List<Target> targets,
    TimingProfile timingProfile) {
  static BenchmarkRow of(
      String name,
      String title,
      BenchmarkEnvironment.Factory environmentFactory,
      Variant... variants) {
    return new BenchmarkRow(
        name,
        title,
        environmentFactory,
        List.of(variants),
        List.of(),
        List.of(),
        TimingProfile.DEFAULT);
  }

  /** Returns a row that measures the throughput of Latchkey and Redisson. */
  static BenchmarkRow compareWithRedisson(
      String name, String title, Workload workload, RedisTopology topology) {
    return of(
        name,
        title,
        config -> new ForkedJvmEnvironment(config, ThroughputBenchmark.class, workload, topology),
        LATCHKEY,
        REDISSON);
  }

  /** Returns a row that measures the throughput of Latchkey and of every peer library. */
  static BenchmarkRow compareWithAllPeers(
      String name, String title, Workload workload, RedisTopology topology) {
    return compareWithRedisson(name, title, workload, topology)
        .withExtraVariants(SPRING, SPRING_SPIN, JEDIS);
  }

  BenchmarkRow withExtraVariants(Variant... variants) {
    List<Variant> allVariants =
        Stream.concat(defaultVariants.stream(), Stream.of(variants)).toList();
    return new BenchmarkRow(
        name, title, environmentFactory, allVariants, optionalVariants, targets, timingProfile);
  }

  BenchmarkRow withOptionalVariants(Variant... variants) {
    return new BenchmarkRow(
        name,
        title,
        environmentFactory,
        defaultVariants,
        List.of(variants),
        targets,
        timingProfile);
  }

  /**
   * Sets the targets. {@link Target#asRatioToBestPeer} refers to the peers among the default
   * variants, so add those first. A stretch goal must directly follow its required target.
   */
  BenchmarkRow withTargets(Target... newTargets) {
    List<Variant> peers = defaultVariants.stream().filter(Variant::isPeer).sorted().toList();
    List<Target> resolvedTargets =
        Stream.of(newTargets).map(target -> target.resolveBaselines(peers)).toList();
    return new BenchmarkRow(
        name,
        title,
        environmentFactory,
        defaultVariants,
        optionalVariants,
        resolvedTargets,
        timingProfile);
  }

  BenchmarkRow withTimingProfile(TimingProfile profile) {
    return new BenchmarkRow(
        name, title, environmentFactory, defaultVariants, optionalVariants, targets, profile);
  }

  List<Variant> selectVariants(List<String> libraryNames) {
    return libraryNames.isEmpty()
        ? defaultVariants
        : Stream.concat(defaultVariants.stream(), optionalVariants.stream())
            .filter(variant -> libraryNames.contains(variant.getLibraryName()))
            .toList();
  }
}
