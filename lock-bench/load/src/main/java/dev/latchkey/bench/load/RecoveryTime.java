package dev.latchkey.bench.load;

import org.apache.commons.math3.stat.StatUtils;

/** Defines when the grant rate counts as recovered after a stall. */
final class RecoveryTime {
  static final double WINDOW_SECONDS = 0.25;

  /** The number of windows observed after the stall. */
  static final int WINDOW_COUNT = 40;

  /** The result if the rate does not recover: the length of the observation. */
  static final double NOT_RECOVERED_SECONDS = WINDOW_COUNT * WINDOW_SECONDS;

  private static final double MIN_RATE_RATIO = 0.8;

  /** Averaged, so that one garbage collection pause does not count as a second stall. */
  private static final int MOVING_AVERAGE_WINDOWS = 4;

  private RecoveryTime() {}

  /**
   * Returns the start time of the first window that reaches 80% of {@code baselineRate} and from
   * which the 1 s moving average stays at that level, or {@link #NOT_RECOVERED_SECONDS}.
   *
   * @param windowRates the grants per second in each window, from the end of the stall
   */
  static double computeSeconds(double baselineRate, double[] windowRates) {
    double minRate = MIN_RATE_RATIO * baselineRate;
    double recoverySeconds = NOT_RECOVERED_SECONDS;
    for (int index = windowRates.length - MOVING_AVERAGE_WINDOWS;
        index >= 0 && StatUtils.mean(windowRates, index, MOVING_AVERAGE_WINDOWS) >= minRate;
        index--) {
      if (windowRates[index] >= minRate) {
        recoverySeconds = index * WINDOW_SECONDS;
      }
    }
    return recoverySeconds;
  }
}
