package dev.latchkey.internal.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.internal.util.ManualScheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private static final LockRequest KEY = LockRequest.of("k").lease(ofSeconds(3));

  private final SimulatedNetwork network = new SimulatedNetwork(0);
  private final ManualScheduler clock = network.getClock();
  private final SimulatedNetwork.Node node = network.addNode();
  private final SimulatedNetwork.Node otherNode = network.addNode();

  @Test
  void renewsAtOneSixthOfLeaseDuration() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY).resultNow();

    clock.advance(ofSeconds(30));

    assertThat(handle.isHeld()).isTrue();
    assertThat(node.getSentOperations()).filteredOn("renew"::equals).hasSize(60);
  }

  @Test
  void measuresValidityFromRequestSendTime() {
    node.setReplyDelayNanos(() -> ofSeconds(1).toNanos());
    CompletableFuture<LockHandle> acquisition = node.acquireAndRunDueTasks(KEY);
    node.partition();

    clock.advance(ofMillis(2_960));
    assertThat(acquisition.resultNow().isHeld()).isTrue();
    clock.advance(ofMillis(10));
    assertThat(acquisition.resultNow().whenLost()).isCompleted();
  }

  @Test
  void detectsExpiryAfterProcessPauseBeforeAnyTimerRuns() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY).resultNow();

    clock.advanceWithoutRunningTasks(ofSeconds(3));

    assertThatThrownBy(handle::ensureHeld)
        .isInstanceOf(LockLostException.class)
        .hasMessageContaining("did not confirm");
  }

  @Test
  void ignoresRenewalReplyAfterExpiry() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY.lease(ofMillis(900))).resultNow();
    node.setReplyDelayNanos(() -> ofMillis(800).toNanos());

    clock.advance(ofMillis(1_050));

    assertThat(handle.isHeld()).isFalse();
  }

  @Test
  void staysValidThroughOutageShorterThanLease() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY).resultNow();
    node.partition();
    clock.advance(ofMillis(1_900));
    node.restore();

    clock.advance(ofSeconds(10));

    assertThat(handle.isHeld()).isTrue();
  }

  @Test
  void expiresFixedLeaseAtItsDuration() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY.renew(false)).resultNow();

    clock.advance(ofMillis(2_900));
    assertThat(handle.isHeld()).isTrue();
    clock.advance(ofMillis(100));
    assertThatThrownBy(handle::ensureHeld).hasMessageContaining("fixed lease of 3000ms ended");
  }

  @Test
  void limitsLeaseValidityToRestartGrace() {
    LockHandle handle = node.acquireAndRunDueTasks(KEY.lease(ofHours(2)).renew(false)).resultNow();
    clock.advance(ofMinutes(90));
    assertThat(handle.isHeld()).isTrue();

    node.partition();
    clock.advance(SimulatedNetwork.DEFAULTS.maxValidity().multipliedBy(2));

    assertThat(handle.isHeld()).isFalse();
  }

  @Test
  void releasesLeakedHandleAtMaxHold() {
    LockHandle leaked = node.acquireAndRunDueTasks(KEY.maxHold(ofSeconds(8))).resultNow();
    CompletableFuture<LockHandle> next = otherNode.acquireAndRunDueTasks(KEY);

    clock.advance(ofMillis(7_999));
    assertThat(next).isNotDone();
    clock.advance(ofMillis(1));

    assertThatThrownBy(leaked::ensureHeld).hasMessageContaining("maximum hold of 8000ms");
    assertThat(next.resultNow().token()).isGreaterThan(leaked.token());
  }

  @Test
  void rejectsGrantReceivedAfterLeaseExpiry() {
    node.setReplyDelayNanos(() -> ofMillis(500).toNanos());

    CompletableFuture<LockHandle> acquisition =
        node.startAcquire(KEY.lease(ofMillis(300)).waitFor(Duration.ZERO));
    clock.advance(ofSeconds(1));

    assertThat(acquisition.exceptionNow()).isInstanceOf(LockUnavailableException.class);
  }

  @Test
  void resendsReleaseThatArrivesBeforeItsAcquire() {
    node.setRequestDelayNanos(() -> ofMillis(1_500).toNanos());
    CompletableFuture<LockHandle> acquisition =
        node.acquireAndRunDueTasks(KEY.lease(ofMinutes(1)).waitFor(Duration.ZERO));
    node.restore();

    clock.advance(ofMillis(1_600));
    assertThat(acquisition).isCompletedExceptionally();
    assertThat(network.getStore().listKeys().isEmpty()).isFalse();
    clock.advance(SimulatedNetwork.TIMEOUT);

    assertThat(network.getStore().listKeys().isEmpty()).isTrue();
  }

  @Test
  void reportsNoLossForReleaseDelayedPastExpiry() {
    LockHandle handle =
        node.acquireAndRunDueTasks(KEY.lease(ofMillis(300)).renew(false)).resultNow();
    node.setRequestDelayNanos(() -> ofMillis(500).toNanos());

    SimulatedNetwork.releaseHandle(handle);
    clock.advance(ofSeconds(1));

    assertThat(handle.whenLost()).isNotDone();
  }
}
