package dev.latchkey.bench.load;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import java.util.EnumMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The metric values of one measurement. */
public record Sample(Map<Metric, Double> values) {
  public static final Sample EMPTY = new Sample(Map.of());

  private static final String LINE_PREFIX = "sample ";

  /** Returns the rate and the latency percentiles of the cycles in {@code latenciesNanos}. */
  public static Sample of(Histogram latenciesNanos, long elapsedNanos) {
    if (latenciesNanos.getTotalCount() == 0) {
      throw new IllegalStateException(
          "No cycle completed during the measurement of " + elapsedNanos / 1_000_000 + " ms.");
    }
    return EMPTY
        .withMetric(Metric.RATE, latenciesNanos.getTotalCount() * 1e9 / elapsedNanos)
        .withMetric(Metric.P50_MILLIS, latenciesNanos.getValueAtPercentile(50) / 1e6)
        .withMetric(Metric.P99_MILLIS, latenciesNanos.getValueAtPercentile(99) / 1e6);
  }

  /** Parses the first {@linkplain #formatLine sample line} in another process's output. */
  public static Sample parseOutput(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith(LINE_PREFIX))
        .map(line -> new Gson().fromJson(line.substring(LINE_PREFIX.length()), Sample.class))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("The output has no sample line:\n" + output));
  }

  public String formatLine() {
    return LINE_PREFIX + new Gson().toJson(this);
  }

  public double getValue(Metric metric) {
    return requireNonNull(values.get(metric), () -> "The sample has no value for " + metric + ".");
  }

  public Sample withMetric(Metric metric, double value) {
    Map<Metric, Double> newValues = new EnumMap<>(Map.of(metric, value));
    values.forEach(newValues::putIfAbsent);
    return new Sample(newValues);
  }
}
