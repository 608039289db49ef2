package dev.latchkey.internal.telemetry;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/**
 * A histogram of durations in constant space. Thread-safe; recording neither blocks nor allocates.
 */
final class DurationHistogram {
  private static final int SIGNIFICANT_DIGITS = 2;
  private static final long MAX_TRACKABLE_MICROS = DAYS.toMicros(30);

  private final Recorder intervalRecorder = new Recorder(MAX_TRACKABLE_MICROS, SIGNIFICANT_DIGITS);
  private final Histogram cumulativeHistogram = new Histogram(SIGNIFICANT_DIGITS);
  private final DoubleAdder totalNanos = new DoubleAdder();
  private final LongAccumulator maxNanos = new LongAccumulator(Math::max, 0);

  void recordDuration(long durationNanos) {
    totalNanos.add((double) durationNanos);
    maxNanos.accumulate(durationNanos);
    intervalRecorder.recordValue(
        Math.clamp(NANOSECONDS.toMicros(durationNanos), 0, MAX_TRACKABLE_MICROS));
  }

  synchronized DurationSummary createSummary() {
    cumulativeHistogram.add(intervalRecorder.getIntervalHistogram());
    double maxMillis = maxNanos.get() / 1e6;
    return new DurationSummary(
        cumulativeHistogram.getTotalCount(),
        totalNanos.sum() / 1e6,
        getPercentileMillis(50, maxMillis),
        getPercentileMillis(95, maxMillis),
        getPercentileMillis(99, maxMillis),
        maxMillis);
  }

  /** HdrHistogram returns a bucket's upper bound, which can exceed every recorded duration. */
  private double getPercentileMillis(double percentile, double maxMillis) {
    return Math.min(cumulativeHistogram.getValueAtPercentile(percentile) / 1e3, maxMillis);
  }
}
