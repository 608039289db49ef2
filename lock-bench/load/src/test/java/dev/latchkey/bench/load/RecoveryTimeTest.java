package dev.latchkey.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecoveryTimeTest {
  @Test
  void returnsStartOfFirstWindowAtEightyPercentOfBaseline() {
    assertThat(computeSeconds(80, 80, 80, 80, 80)).isZero();
    assertThat(computeSeconds(0, 79, 100, 100, 100, 100)).isEqualTo(0.5);
  }

  @Test
  void ignoresOneShortPause() {
    assertThat(computeSeconds(100, 100, 100, 40, 100, 100, 100)).isZero();
  }

  @Test
  void ignoresBurstThatIsFollowedByLowRate() {
    assertThat(computeSeconds(900, 10, 10, 10, 10, 100, 100, 100, 100)).isEqualTo(1.25);
  }

  @Test
  void reportsNotRecoveredIfRateIsLowAtEndOfObservation() {
    assertThat(Metric.RECOVERY_SECONDS.formatValue(computeSeconds(100, 100, 100, 100, 50, 50)))
        .isEqualTo("not recovered");
  }

  private static double computeSeconds(double... windowRates) {
    return RecoveryTime.computeSeconds(100, windowRates);
  }
}
