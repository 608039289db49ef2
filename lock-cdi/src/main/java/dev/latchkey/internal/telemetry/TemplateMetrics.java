package dev.latchkey.internal.telemetry;

import dev.latchkey.internal.engine.AcquireStatus;
import dev.latchkey.internal.engine.LockEventListener;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The counters and histograms of one key template, which it also exports. Thread-safe. */
final class TemplateMetrics {
  private final String template;
  private final TelemetryExporter.Series series;
  private final LongAdder grantCount = new LongAdder();
  private final LongAdder busyCount = new LongAdder();
  private final LongAdder unavailableCount = new LongAdder();
  private final LongAdder lostCount = new LongAdder();

  // Not LongAdders, whose sum can be negative when it is read during an update.
  private final AtomicLong heldCount = new AtomicLong();
  private final AtomicLong waitingCount = new AtomicLong();

  private final DurationHistogram waitHistogram = new DurationHistogram();
  private final DurationHistogram holdHistogram = new DurationHistogram();

  TemplateMetrics(String managerName, String template, TelemetryExporter exporter) {
    this.template = template;
    this.series = exporter.createSeries(managerName, template, heldCount::get, waitingCount::get);
  }

  void recordWaitStart() {
    waitingCount.incrementAndGet();
  }

  void recordWaitEnd(AcquireStatus status, long waitedNanos) {
    waitingCount.decrementAndGet();
    waitHistogram.recordDuration(waitedNanos);
    series.recordWait(status, waitedNanos);
  }

  /**
   * Counts contention and outages. Any other failure, including an internal error, is neither, and
   * appears only as the outcome of its wait.
   */
  void recordFailure(AcquireStatus status) {
    if (status == AcquireStatus.BUSY) {
      busyCount.increment();
      series.recordBusy();
    } else if (status == AcquireStatus.UNAVAILABLE) {
      unavailableCount.increment();
      series.recordUnavailable();
    }
  }

  void recordGrant() {
    grantCount.increment();
    heldCount.incrementAndGet();
  }

  void recordHoldEnd(long heldNanos) {
    heldCount.decrementAndGet();
    holdHistogram.recordDuration(heldNanos);
    series.recordHold(heldNanos);
  }

  void recordLoss() {
    lostCount.increment();
    series.recordLoss();
  }

  LockEventListener.Trace startTrace(int keyCount) {
    return series.startTrace(keyCount);
  }

  TemplateStats createSnapshot() {
    return new TemplateStats(
        template,
        grantCount.sum(),
        busyCount.sum(),
        unavailableCount.sum(),
        lostCount.sum(),
        heldCount.get(),
        waitingCount.get(),
        waitHistogram.createSummary(),
        holdHistogram.createSummary());
  }
}
