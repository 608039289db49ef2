package dev.latchkey.internal.redis.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.util.SystemScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionGuardTest {
  @AutoClose private final SystemScheduler scheduler = new SystemScheduler();
  private final List<CompletableFuture<Boolean>> connectAttempts = new ArrayList<>();
  private final ConnectionGuard guard =
      new ConnectionGuard(
          "handshake",
          "Redis",
          new RedisErrors(
              ManagerConfig.readFrom(
                      PropertySource.of(Map.of("lock.redis.address", "127.0.0.1")), "")
                  .redis(),
              "Redis"),
          scheduler,
          this::startConnect);

  private CompletableFuture<Boolean> startConnect() {
    connectAttempts.add(new CompletableFuture<>());
    return connectAttempts.getLast();
  }

  @Test
  void connectsOnceWhenTheConnectCompletesBetweenIsReadyAndConnect() {
    CompletableFuture<Boolean> first = guard.connect();
    assertThat(guard.isReady()).isFalse();
    connectAttempts.getFirst().complete(true);

    CompletableFuture<Boolean> second = guard.connect();

    assertThat(connectAttempts).hasSize(1);
    assertThat(first).isCompletedWithValue(true);
    assertThat(second).isCompletedWithValue(true);
  }

  @Test
  void sharesOneAttemptAmongConcurrentCallers() {
    CompletableFuture<Boolean> first = guard.connect();
    CompletableFuture<Boolean> second = guard.connect();
    assertThat(second).isNotDone();

    connectAttempts.getFirst().complete(true);

    assertThat(connectAttempts).hasSize(1);
    assertThat(List.of(first, second)).allMatch(CompletableFuture::resultNow);
  }

  @Test
  void repeatsTheStepWhenStaleOrFailed() {
    for (Runnable invalidation : List.<Runnable>of(() -> {}, guard::markStale, guard::markFailed)) {
      invalidation.run();
      assertThat(guard.connect()).isNotDone();
      connectAttempts.getLast().complete(true);
    }

    assertThat(connectAttempts).hasSize(3);
  }

  @Test
  void failsAfterCloseEvenIfTheStepHadSucceeded() {
    guard.connectInBackground();
    connectAttempts.getFirst().complete(true);
    guard.close();

    assertThat(guard.connect()).isCompletedExceptionally();
  }
}
