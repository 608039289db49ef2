package dev.latchkey.bench.load;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Measures the rate, latency and per-cycle cost of a {@link CycleRunner}'s callers. */
public final class CycleSampler {
  private CycleSampler() {}

  /** Measures for {@code seconds}, and divides each counter's increase by the cycle count. */
  public static Sample measureCycles(
      CycleRunner runner, double seconds, List<CumulativeCounters> counters)
      throws InterruptedException {
    // The first read loads classes and allocates a histogram, which must not count as cycle cost.
    readCounters(counters);
    Histogram latencies = runner.drainLatencies(null);
    Sample startCounters = readCounters(counters);
    latencies = runner.drainLatencies(latencies);
    long startNanos = System.nanoTime();
    runner.runForSeconds(seconds);
    latencies = runner.drainLatencies(latencies);
    long elapsedNanos = System.nanoTime() - startNanos;
    Sample endCounters = readCounters(counters);
    Sample sample = Sample.of(latencies, elapsedNanos);
    for (Metric metric : startCounters.values().keySet()) {
      double increase = endCounters.getValue(metric) - startCounters.getValue(metric);
      sample = sample.withMetric(metric, increase / latencies.getTotalCount());
    }
    return sample;
  }

  private static Sample readCounters(List<CumulativeCounters> counters) {
    Map<Metric, Double> values = new EnumMap<>(Metric.class);
    counters.forEach(counter -> values.putAll(counter.readValues()));
    return new Sample(values);
  }
}
