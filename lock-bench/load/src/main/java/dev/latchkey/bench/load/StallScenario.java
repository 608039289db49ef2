package dev.latchkey.bench.load;

import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Measures the grant rate on one key, blocks the key for 3 s, and measures the {@link
 * RecoveryTime}. Every phase has a fixed maximum duration, whether or not the rate recovers.
 */
public final class StallScenario {
  /**
   * The rate with this many callers shows whether a long queue has lowered the baseline even before
   * the stall.
   */
  private static final int REFERENCE_CALLER_COUNT = 64;

  private static final double REFERENCE_SECONDS = 1;
  private static final double RAMP_UP_SECONDS = 2;
  private static final double STALL_SECONDS = 3;

  /**
   * The cumulative counters at one instant.
   *
   * @param redisCpuMicros the CPU time that Redis has used since it started
   */
  private record Snapshot(long timeNanos, double redisCpuMicros) {
    double computeRedisCpuPercentSince(Snapshot start) {
      return 100
          * (redisCpuMicros - start.redisCpuMicros())
          * 1e3
          / (timeNanos - start.timeNanos());
    }
  }

  private final Workload workload;
  private final List<LockClient> clients;
  private final CumulativeCounters redisCounters;

  /**
   * @param clients two clients, over which the callers are split
   * @param redisCounters provides {@link Metric#REDIS_CPU_MICROS}
   */
  public StallScenario(
      Workload workload, List<LockClient> clients, CumulativeCounters redisCounters) {
    this.workload = workload;
    this.clients = clients;
    this.redisCounters = redisCounters;
  }

  /** Runs the scenario. Calls that are still waiting at the end are not awaited. */
  public Sample measureRecovery(TimingConfig timing) throws InterruptedException {
    CycleRunner runner = new CycleRunner();
    try (ExclusionChecker exclusionChecker = new ExclusionChecker(workload, clients.getLast())) {
      double referenceRate = measureReferenceRate(exclusionChecker, timing);
      StallCallers callers = new StallCallers(workload, clients, exclusionChecker);
      if (workload.arrivalsPerSecond() > 0) {
        callers.startOpenLoop(runner);
      } else {
        callers.startClosedLoop(runner, workload.callerCount());
      }
      runner.runForSeconds(RAMP_UP_SECONDS);
      return measureStall(runner, callers, timing.measurementSeconds())
          .withMetric(Metric.REFERENCE_RATE, referenceRate);
    } finally {
      runner.requestStop();
    }
  }

  private double measureReferenceRate(ExclusionChecker exclusionChecker, TimingConfig timing)
      throws InterruptedException {
    CycleRunner runner = new CycleRunner();
    StallCallers callers = new StallCallers(workload, clients, exclusionChecker);
    callers.startClosedLoop(runner, REFERENCE_CALLER_COUNT);
    JitWarmUp.runBursts(runner, timing);
    double rate = measureGrantRate(runner, callers, REFERENCE_SECONDS);
    runner.stopCallers();
    return rate;
  }

  private Sample measureStall(CycleRunner runner, StallCallers callers, double baselineSeconds)
      throws InterruptedException {
    Snapshot baselineStart = takeSnapshot();
    double baselineRate = measureGrantRate(runner, callers, baselineSeconds);
    double baselineCpuPercent = takeSnapshot().computeRedisCpuPercentSince(baselineStart);
    if (baselineRate == 0) {
      throw new IllegalStateException(
          "No lock was granted in the " + baselineSeconds + " s before the stall.");
    }

    boolean stallStarted = callers.tryBeginStall(runner);
    runner.runForSeconds(STALL_SECONDS);
    long backlog = callers.getActiveCallCount();
    Snapshot stallEnd = takeSnapshot();
    callers.endStall();

    double[] windowRates = new double[RecoveryTime.WINDOW_COUNT];
    for (int index = 0; index < windowRates.length; index++) {
      windowRates[index] = measureGrantRate(runner, callers, RecoveryTime.WINDOW_SECONDS);
    }
    // A lock too congested to grant the stalling holder has no valid recovery time.
    double recoverySeconds =
        stallStarted
            ? RecoveryTime.computeSeconds(baselineRate, windowRates)
            : RecoveryTime.NOT_RECOVERED_SECONDS;
    return Sample.EMPTY
        .withMetric(Metric.RECOVERY_SECONDS, recoverySeconds)
        .withMetric(Metric.RATE_BEFORE_STALL, baselineRate)
        .withMetric(Metric.RATE_AFTER_STALL, StatUtils.mean(windowRates))
        .withMetric(Metric.BACKLOG, (double) backlog)
        .withMetric(Metric.FAILED_CALLS, (double) callers.getFailedCallCount())
        .withMetric(Metric.REDIS_CPU_PERCENT_BEFORE_STALL, baselineCpuPercent)
        .withMetric(
            Metric.REDIS_CPU_PERCENT_AFTER_STALL,
            takeSnapshot().computeRedisCpuPercentSince(stallEnd));
  }

  private Snapshot takeSnapshot() {
    return new Snapshot(
        System.nanoTime(),
        new Sample(redisCounters.readValues()).getValue(Metric.REDIS_CPU_MICROS));
  }

  private static double measureGrantRate(CycleRunner runner, StallCallers callers, double seconds)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    long startCount = callers.getGrantCount();
    runner.runForSeconds(seconds);
    return (callers.getGrantCount() - startCount) * 1e9 / (System.nanoTime() - startNanos);
  }
}
