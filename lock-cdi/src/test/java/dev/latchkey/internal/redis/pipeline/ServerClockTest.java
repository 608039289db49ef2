package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ServerClockTest {
  private static final long OFFSET_MILLIS = 1_800_000_000_000L;

  private final ServerClock clock = new ServerClock();

  @Test
  void detectsForwardJumpOnce() {
    assertThat(recordSample(0, 0, 1)).isFalse();
    assertThat(recordSample(1_000, 1_200, 1_001)).isTrue();
    assertThat(recordSample(2_000, 2_200, 2_001)).isFalse();
  }

  @Test
  void ignoresSlowRequestsSlowRepliesAndDrift() {
    assertThat(recordSample(0, 0, 1)).isFalse();
    assertThat(recordSample(1_000, 6_000, 6_001)).isFalse();
    assertThat(recordSample(7_000, 7_000, 12_000)).isFalse();
    assertThat(recordSample(100_000, 100_900, 100_001)).isFalse();
  }

  @Test
  void detectsJumpAfterSlowRequest() {
    recordSample(0, 0, 1);
    recordSample(1_000, 6_000, 6_001);

    assertThat(recordSample(7_000, 8_000, 7_001)).isTrue();
  }

  @Test
  void followsBackwardJump() {
    recordSample(0, 0, 1);

    assertThat(recordSample(1_000, -59_000, 1_001)).isFalse();
    assertThat(clock.toServerMillis(MILLISECONDS.toNanos(2_000)) - OFFSET_MILLIS)
        .isBetween(-58_005L, -58_000L);
  }

  private boolean recordSample(long sentMillis, long serverMillis, long receivedMillis) {
    return clock.recordSample(
        OFFSET_MILLIS + serverMillis,
        MILLISECONDS.toNanos(sentMillis),
        MILLISECONDS.toNanos(receivedMillis));
  }
}
