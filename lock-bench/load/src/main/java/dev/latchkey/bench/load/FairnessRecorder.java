package dev.latchkey.bench.load;

import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Records the wait times on one hot key, and the number of grants per client. */
final class FairnessRecorder {
  private static final long NOT_WAITING_NANOS = 0;

  private final Workload workload;
  private final Recorder waitRecorder = CycleRunner.createLatencyRecorder();
  private final AtomicLongArray waitStartNanosByCaller;
  private final AtomicLongArray grantCountByClient = new AtomicLongArray(2);

  FairnessRecorder(Workload workload) {
    this.workload = workload;
    this.waitStartNanosByCaller = new AtomicLongArray(workload.callerCount());
  }

  void recordRequest(int callerIndex) {
    waitStartNanosByCaller.set(callerIndex, System.nanoTime());
  }

  void recordGrant(int callerIndex) {
    long waitStartNanos = waitStartNanosByCaller.getAndSet(callerIndex, NOT_WAITING_NANOS);
    waitRecorder.recordValue(System.nanoTime() - waitStartNanos);
    grantCountByClient.incrementAndGet(workload.getClientIndex(callerIndex));
  }

  void resetStatistics() {
    waitRecorder.reset();
    grantCountByClient.set(0, 0);
    grantCountByClient.set(1, 0);
  }

  /** Returns {@code sample} plus the metrics recorded since {@link #resetStatistics}. */
  Sample addMetrics(Sample sample) {
    Histogram waitsNanos = waitRecorder.getIntervalHistogram();
    // Include the waits in progress, or a starved caller would not appear in the histogram.
    for (int callerIndex = 0; callerIndex < workload.callerCount(); callerIndex++) {
      long waitStartNanos = waitStartNanosByCaller.get(callerIndex);
      if (waitStartNanos != NOT_WAITING_NANOS) {
        waitsNanos.recordValue(System.nanoTime() - waitStartNanos);
      }
    }
    long firstCount = grantCountByClient.get(0);
    long secondCount = grantCountByClient.get(1);
    return sample
        .withMetric(Metric.WAIT_P99_MILLIS, waitsNanos.getValueAtPercentile(99) / 1e6)
        .withMetric(
            Metric.MIN_CLIENT_SHARE_PERCENT,
            100.0 * Math.min(firstCount, secondCount) / (firstCount + secondCount))
        // Based on workMicros, so that the time for which a holder is preempted does not count.
        .withMetric(
            Metric.LOCK_UTILIZATION_PERCENT,
            sample.getValue(Metric.RATE) * workload.workMicros() / 1e4);
  }
}
