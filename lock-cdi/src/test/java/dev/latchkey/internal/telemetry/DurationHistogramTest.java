package dev.latchkey.internal.telemetry;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class DurationHistogramTest {
  private final DurationHistogram histogram = new DurationHistogram();

  @Test
  void emptyHistogramHasZeroSummary() {
    assertThat(histogram.createSummary()).isEqualTo(new DurationSummary(0, 0, 0, 0, 0, 0));
  }

  @Test
  void summaryIsCumulative() {
    for (int millis = 1; millis <= 1_000; millis++) {
      histogram.recordDuration(MILLISECONDS.toNanos(millis));
      if (millis % 300 == 0) {
        assertThat(histogram.createSummary().count()).isEqualTo(millis);
      }
    }
    DurationSummary summary = histogram.createSummary();
    assertThat(summary.total()).isEqualTo(500_500);
    assertThat(summary.p50()).isCloseTo(500, withinPercentage(1));
    assertThat(summary.p95()).isCloseTo(950, withinPercentage(1));
    assertThat(summary.p99()).isCloseTo(990, withinPercentage(1));
    assertThat(summary.max()).isEqualTo(1_000);
  }

  @Test
  void percentilesDoNotExceedMaximum() {
    histogram.recordDuration(MILLISECONDS.toNanos(1_001));
    assertThat(histogram.createSummary())
        .isEqualTo(new DurationSummary(1, 1_001, 1_001, 1_001, 1_001, 1_001));
  }

  @Test
  void countsDurationAboveTrackableRange() {
    histogram.recordDuration(DAYS.toNanos(400));
    assertThat(histogram.createSummary().count()).isOne();
    assertThat(histogram.createSummary().max()).isEqualTo((double) DAYS.toMillis(400));
  }
}
