package dev.latchkey.bench.environment;

import static java.util.Objects.requireNonNull;

import dev.latchkey.bench.forked.CommandCountBenchmark;
import dev.latchkey.bench.forked.WeldCallBenchmark;
import dev.latchkey.bench.load.KeyPattern;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.Workload;
import dev.latchkey.bench.report.Variant;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link WeldCallBenchmark} on the in-memory store, because network latency would mask
 * differences of a microsecond. Redis commands are counted separately, once per variant.
 */
public final class JmhEnvironment implements BenchmarkEnvironment {
  private static final int ITERATION_COUNT = 2;

  private final RunConfig config;
  private final BenchmarkEnvironment commandCountEnvironment;
  private final Map<Variant, Sample> commandCounts = new EnumMap<>(Variant.class);

  public JmhEnvironment(RunConfig config) {
    this.config = config;
    commandCountEnvironment =
        new ForkedJvmEnvironment(
            new RunConfig(config.timing(), false, List.of()),
            CommandCountBenchmark.class,
            Workload.of(1, KeyPattern.PRIVATE),
            RedisTopology.LOOPBACK);
  }

  @Override
  public Sample measureVariant(Variant variant) throws Exception {
    if (!commandCounts.containsKey(variant)) {
      commandCounts.put(variant, commandCountEnvironment.measureVariant(variant));
    }
    RunResult result = runJmh(getMethodName(variant));
    return requireNonNull(commandCounts.get(variant))
        .withMetric(Metric.CALL_MICROS, result.getPrimaryResult().getScore())
        .withMetric(
            Metric.ALLOCATED_BYTES,
            requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore());
  }

  @Override
  public void close() throws IOException {
    commandCountEnvironment.close();
  }

  private RunResult runJmh(String methodName) throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .include(WeldCallBenchmark.class.getName() + "." + methodName + "$")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(1)
                .jvmArgs(config.buildJvmArguments("-Dlock.store=memory").toArray(String[]::new))
                .warmupIterations(ITERATION_COUNT)
                .warmupTime(computeIterationTime(config.timing().warmUpSeconds()))
                .measurementIterations(ITERATION_COUNT)
                .measurementTime(computeIterationTime(config.timing().measurementSeconds()))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle();
  }

  private static String getMethodName(Variant variant) {
    return switch (variant) {
      case ANNOTATION -> "callAnnotatedMethod";
      case PROGRAMMATIC -> "callLockManager";
      case REENTRY -> "reenterAnnotatedMethod";
      default -> throw new IllegalArgumentException("Variant " + variant + " has no JMH method.");
    };
  }

  private static TimeValue computeIterationTime(double totalSeconds) {
    return TimeValue.milliseconds(Math.round(1e3 * totalSeconds / ITERATION_COUNT));
  }
}
