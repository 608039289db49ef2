package dev.latchkey.bench.availability;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GrantTimelineTest {
  @Test
  void findsLongestGapRegardlessOfRecordingOrder() {
    assertThat(computeGapSeconds(0, 10, 9, 1, 7, 2, 2)).isEqualTo(5);
  }

  @Test
  void countsGapFromStartOfInterval() {
    assertThat(computeGapSeconds(5, 10, 1, 8, 9)).isEqualTo(3);
  }

  @Test
  void countsGapUntilEndOfInterval() {
    assertThat(computeGapSeconds(0, 10, 1, 3, 20)).isEqualTo(7);
  }

  @Test
  void returnsLengthOfIntervalWithoutGrants() {
    assertThat(computeGapSeconds(-4, 6)).isEqualTo(10);
  }

  private static double computeGapSeconds(
      long startSeconds, long endSeconds, long... grantTimesSeconds) {
    GrantTimeline timeline = new GrantTimeline();
    for (long timeSeconds : grantTimesSeconds) {
      timeline.recordGrant(SECONDS.toNanos(timeSeconds));
    }
    return timeline.computeLongestGapSeconds(
        SECONDS.toNanos(startSeconds), SECONDS.toNanos(endSeconds));
  }
}
