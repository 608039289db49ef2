package dev.latchkey.bench;

/** A row's defaults for {@code --warm-up}, {@code --seconds} and {@code --repeats}. */
enum TimingProfile {
  DEFAULT(12, 2, 3),
  /** A complete application, which has much more code to compile. */
  APPLICATION(40, 2, 3),
  /** A single-threaded JMH benchmark, whose warm-up has a fixed duration. */
  MICROBENCHMARK(10, 2, 3),
  /** A low cycle rate: JIT compilation has little effect, and the p99 needs a longer run. */
  LOW_RATE(6, 4, 3),
  /** The measurement duration is that of the baseline before the stall. */
  STALL(6, 2, 3),
  /** One long run, whose duration the benchmark derives from the lease. */
  LEASE_DURATION(0, 0, 1);

  private final double maxWarmUpSeconds;
  private final double measurementSeconds;
  private final int repeatCount;

  TimingProfile(double maxWarmUpSeconds, double measurementSeconds, int repeatCount) {
    this.maxWarmUpSeconds = maxWarmUpSeconds;
    this.measurementSeconds = measurementSeconds;
    this.repeatCount = repeatCount;
  }

  double getMaxWarmUpSeconds() {
    return maxWarmUpSeconds;
  }

  double getMeasurementSeconds() {
    return measurementSeconds;
  }

  int getRepeatCount() {
    return repeatCount;
  }
}
