package dev.latchkey.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.LockUnavailableException;
import dev.latchkey.internal.util.ManualScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitQueueTest {
  private static final LockRequest KEY = LockRequest.of("k");

  private final SimulatedNetwork network = new SimulatedNetwork(0);
  private final ManualScheduler clock = network.getClock();
  private final SimulatedNetwork.Node node = network.addNode();
  private final SimulatedNetwork.Node otherNode = network.addNode();

  private void releaseLock(CompletableFuture<LockHandle> acquisition) {
    SimulatedNetwork.releaseHandle(acquisition.resultNow());
    clock.advance(Duration.ZERO);
  }

  @Test
  void sharesOneGrantAmongLocalWaiters() {
    List<CompletableFuture<LockHandle>> acquisitions =
        Stream.generate(() -> node.acquireAndRunDueTasks(KEY)).limit(100).toList();

    acquisitions.forEach(this::releaseLock);

    assertThat(acquisitions.stream().map(acquisition -> acquisition.resultNow().token()).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(node.getSentOperations()).containsExactly("acquire", "release");
  }

  @Test
  void requestsOneGrantPerPermitForLocalWaiters() {
    List<CompletableFuture<LockHandle>> acquisitions =
        Stream.generate(() -> node.acquireAndRunDueTasks(KEY.permits(3))).limit(100).toList();

    assertThat(acquisitions).filteredOn(Future::isDone).hasSize(3);
    acquisitions.forEach(this::releaseLock);

    assertThat(acquisitions.stream().map(acquisition -> acquisition.resultNow().token()))
        .doesNotHaveDuplicates();
    assertThat(node.getSentOperations())
        .containsExactly("acquire", "acquire", "acquire", "release", "release", "release");
  }

  @Test
  void reportsOutageToNoWaitRequestBehindLeaseAndInFlightRequest() {
    assertThat(node.acquireAndRunDueTasks(KEY.permits(2))).isCompleted();
    node.partition();
    CompletableFuture<LockHandle> second = node.acquireAndRunDueTasks(KEY.permits(2));
    CompletableFuture<LockHandle> queued =
        node.acquireAndRunDueTasks(KEY.permits(2).waitFor(Duration.ZERO));

    clock.advance(SimulatedNetwork.TIMEOUT);

    assertThat(second).isNotDone();
    assertThat(queued.exceptionNow()).isInstanceOf(LockUnavailableException.class);
  }

  @Test
  void doesNotReportBusyOnGrantWhileAnotherRequestIsInFlight() {
    node.setReplyDelayNanos(() -> 1_000);
    CompletableFuture<LockHandle> first = node.acquireAndRunDueTasks(KEY.permits(2));
    node.partition();
    CompletableFuture<LockHandle> second = node.acquireAndRunDueTasks(KEY.permits(2));
    CompletableFuture<LockHandle> queued =
        node.acquireAndRunDueTasks(KEY.permits(2).waitFor(Duration.ZERO));

    clock.advance(SimulatedNetwork.TIMEOUT);

    assertThat(first).isCompleted();
    assertThat(second).isNotDone();
    assertThat(queued.exceptionNow()).isInstanceOf(LockUnavailableException.class);
  }

  @Test
  void releasesPermitToOtherNodeAfterHandOffWindow() {
    List<CompletableFuture<LockHandle>> local =
        Stream.generate(() -> node.acquireAndRunDueTasks(KEY.permits(2))).limit(3).toList();
    CompletableFuture<LockHandle> remote = otherNode.acquireAndRunDueTasks(KEY.permits(2));

    clock.advance(Duration.ofNanos(Lease.HAND_OFF_WINDOW_NANOS));
    releaseLock(local.getFirst());

    assertThat(remote).isCompleted();
    assertThat(local.getLast()).isNotDone();
  }

  @Test
  void keepsHandOffTokensBelowNextGrantToken() {
    List<CompletableFuture<LockHandle>> acquisitions =
        Stream.generate(() -> node.acquireAndRunDueTasks(KEY)).limit(3_000).toList();

    acquisitions.forEach(this::releaseLock);

    assertThat(acquisitions.stream().map(acquisition -> acquisition.resultNow().token()).toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void releasesLockToOtherNodeAfterHandOffWindow() {
    CompletableFuture<LockHandle> first = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> local = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> remote = otherNode.acquireAndRunDueTasks(KEY);

    clock.advance(Duration.ofNanos(Lease.HAND_OFF_WINDOW_NANOS));
    releaseLock(first);

    assertThat(remote).isCompleted();
    assertThat(local).isNotDone();
  }

  @Test
  void doesNotHandOffToWaiterWithDifferentLease() {
    CompletableFuture<LockHandle> first = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> second = node.acquireAndRunDueTasks(KEY.lease(ofSeconds(1)));

    releaseLock(first);

    assertThat(second).isCompleted();
    assertThat(node.getSentOperations()).containsExactly("acquire", "release", "acquire");
  }

  @ParameterizedTest
  @ValueSource(longs = {999_999, 1_000_000, 1_000_001})
  void grantsNextWaiterWhenTimeoutRacesWithHandOff(long releaseDelayNanos) {
    CompletableFuture<LockHandle> first = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> expiringWaiter =
        node.acquireAndRunDueTasks(KEY.waitFor(ofMillis(1)));
    CompletableFuture<LockHandle> nextWaiter = node.acquireAndRunDueTasks(KEY);

    clock.advance(Duration.ofNanos(releaseDelayNanos));
    releaseLock(first);
    if (!expiringWaiter.isCompletedExceptionally()) {
      releaseLock(expiringWaiter);
    }

    assertThat(nextWaiter.resultNow().isHeld()).isTrue();
  }

  @Test
  void grantsNextWaiterWhenCancellationRacesWithHandOff() {
    CompletableFuture<LockHandle> first = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> cancelled = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> nextWaiter = node.acquireAndRunDueTasks(KEY);

    SimulatedNetwork.releaseHandle(first.resultNow());
    cancelled.cancel(false);
    clock.advance(Duration.ZERO);

    assertThat(nextWaiter.resultNow().isHeld()).isTrue();
  }

  @Test
  void reportsOutageToWaitersBehindInFlightRequest() {
    node.partition();
    CompletableFuture<LockHandle> head = node.acquireAndRunDueTasks(KEY);
    CompletableFuture<LockHandle> queued = node.acquireAndRunDueTasks(KEY.waitFor(Duration.ZERO));

    clock.advance(SimulatedNetwork.TIMEOUT);

    assertThat(head).isNotDone();
    assertThat(queued.exceptionNow()).isInstanceOf(LockUnavailableException.class);
  }

  @Test
  void doesNotFailNoWaitRequestWithReplyToEarlierRequest() {
    CompletableFuture<LockHandle> remote = otherNode.acquireAndRunDueTasks(KEY);
    node.setReplyDelayNanos(() -> ofMillis(10).toNanos());
    CompletableFuture<LockHandle> earlyRequest =
        node.acquireAndRunDueTasks(KEY.waitFor(Duration.ZERO));
    clock.advance(ofMillis(1));
    releaseLock(remote);

    CompletableFuture<LockHandle> lateRequest = node.startAcquire(KEY.waitFor(Duration.ZERO));
    clock.advance(ofMillis(50));

    assertThat(earlyRequest.exceptionNow()).isInstanceOf(LockBusyException.class);
    assertThat(lateRequest).isCompleted();
  }

  @Test
  void rejectsImmediatelyAboveWaiterLimit() {
    assertThat(otherNode.acquireAndRunDueTasks(KEY)).isCompleted();
    List<CompletableFuture<LockHandle>> waiters =
        Stream.generate(() -> node.startAcquire(KEY)).limit(LockEngine.MAX_WAITING_CALLS).toList();

    assertThat(node.acquireAndRunDueTasks(KEY).exceptionNow())
        .isInstanceOf(LockUnavailableException.class)
        .hasMessageContaining("100000 waiters");
    assertThat(waiters).noneMatch(Future::isDone);
  }
}
