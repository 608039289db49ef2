package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.redis.protocol.Heartbeat;
import dev.latchkey.internal.store.ValidityLimit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeRegistrationTest {
  private static final Heartbeat.Reply PROVISIONAL =
      createReply(false, false, true, List.of("Ra", "Rb"));
  private static final Heartbeat.Reply CONFIRMED =
      createReply(false, true, true, List.of("Ra", "Rb"));

  private final NodeRegistration registration =
      new NodeRegistration(
          ManagerConfig.readFrom(PropertySource.of(Map.of("lock.redis.address", "redis")), "")
              .redis());

  @Test
  void needsTwoConsecutiveRepliesForTheFullLimit() {
    recordReply(1, CONFIRMED, 1_000);
    assertThat(getLimitMillis()).isEqualTo(2_235);

    recordReply(1, CONFIRMED, 1_010);
    assertThat(getLimitMillis()).isEqualTo(15_858);
  }

  @Test
  void doesNotCountAReplyFromAnExpiredSession() {
    recordReply(1, CONFIRMED, 1_000);
    recordReply(1, CONFIRMED, 16_000);

    assertThat(getLimitMillis()).isEqualTo(17_235);
  }

  @Test
  void neverExtendsALimitThatHasEnded() {
    recordReply(1, PROVISIONAL, 1_000);
    ValidityLimit ended = registration.getLimit();

    recordReply(1, PROVISIONAL, 3_000);

    assertThat(NANOSECONDS.toMillis(ended.getEndNanos())).isEqualTo(2_235);
    assertThat(getLimitMillis()).isEqualTo(4_235);
  }

  @Test
  void acceptsGrantsOnlyInItsEpochAndGrantWindow() {
    recordReply(1, PROVISIONAL, 1_000);
    assertThat(acceptsGrants(1, 1_001)).as("a new provisional node").isFalse();

    recordReply(1, CONFIRMED, 1_010);
    recordReply(1, CONFIRMED, 1_020);

    assertThat(acceptsGrants(1, 4_700)).isTrue();
    assertThat(acceptsGrants(1, 4_770)).isFalse();
    assertThat(acceptsGrants(2, 1_100)).isFalse();
  }

  @Test
  void reportsItsViewOnceAndRenewsOnlyAfterTheOldPrimaryHasStopped() {
    recordReply(1, CONFIRMED, 1_000);
    recordReply(1, CONFIRMED, 1_000);
    assertThat(registration.createHeartbeat(2, false, timeNanos -> 1).view())
        .containsExactly("Ra", "Rb");

    recordReply(2, createReply(true, true, false, null), 3_000);
    assertThat(registration.createHeartbeat(2, false, timeNanos -> 1).view()).isEmpty();
    assertThat(registration.acceptsRenewals(2)).isFalse();
    assertThat(getLimitMillis()).isEqualTo(15_848);

    recordReply(2, createReply(true, true, true, null), 4_000);
    assertThat(registration.acceptsRenewals(2)).isTrue();
    assertThat(getLimitMillis()).isEqualTo(18_848);
  }

  private static Heartbeat.Reply createReply(
      boolean isRecovering, boolean isConfirmed, boolean isOnlyPrimary, List<String> view) {
    return new Heartbeat.Reply(
        isRecovering, isConfirmed, isOnlyPrimary, false, false, 15_000, 7, view);
  }

  private void recordReply(long epoch, Heartbeat.Reply reply, long nowMillis) {
    long nowNanos = MILLISECONDS.toNanos(nowMillis);
    registration.recordReclaim(epoch);
    registration.recordReply(epoch, reply, nowNanos, true, nowNanos);
  }

  private boolean acceptsGrants(long epoch, long nowMillis) {
    return registration.acceptsGrants(epoch, MILLISECONDS.toNanos(nowMillis));
  }

  private long getLimitMillis() {
    return NANOSECONDS.toMillis(registration.getLimit().getEndNanos());
  }
}
