package dev.latchkey.internal.engine;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMinutes;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** More waiters on one node than its {@link PollingWindow} holds, so that most are parked. */
@ParameterizedClass
@ValueSource(strings = {"shared", "fair", "fair-shared", "permits"})
class WaiterTest {
  private static final LockRequest KEY = LockRequest.of("k");
  private static final int WINDOW_CAPACITY = 64;
  private static final int WAITER_COUNT = 300;

  private final SimulatedNetwork network = new SimulatedNetwork(0);
  private final ManualScheduler clock = network.getClock();
  private final SimulatedNetwork.Node node = network.addNode();
  private final LockRequest request;
  private final List<LockHandle> holders;

  WaiterTest(String kind) {
    request =
        switch (kind) {
          case "shared" -> KEY.shared();
          case "fair" -> KEY.fair();
          case "fair-shared" -> KEY.fair().shared();
          default -> KEY.permits(200);
        };
    SimulatedNetwork.Node holdingNode = network.addNode();
    LockRequest heldRequest = KEY.permits(request.getPermits());
    holders =
        Stream.generate(() -> holdingNode.acquireAndRunDueTasks(heldRequest).resultNow())
            .limit(request.getPermits())
            .toList();
  }

  @AfterEach
  void assertNoStateRemains() {
    releaseHolders();
    clock.advance(ofMinutes(1));

    assertThat(node.getEngine().isIdle()).isTrue();
    assertThat(network.getStore().listKeys()).isEmpty();
    assertThat(clock.isIdle()).isTrue();
  }

  @Test
  void pollsOnlyWithinWindow() {
    startWaiters(WAITER_COUNT, ofMinutes(1));

    assertOneWindowPolls();
  }

  @Test
  void unparksEveryWaiterWithoutWakeUps() {
    node.dropWakeUps();
    List<CompletableFuture<LockHandle>> waiters = startWaiters(WAITER_COUNT, ofMinutes(10));

    releaseHolders();
    clock.advance(ofMinutes(6));

    assertThat(waiters).allMatch(WaiterTest::isGranted);
  }

  @Test
  void refillsWindowAfterPollingAndParkedWaitersAreCancelled() {
    List<CompletableFuture<LockHandle>> waiters = startWaiters(WAITER_COUNT, ofMinutes(1));

    waiters.subList(0, 100).reversed().forEach(waiter -> waiter.cancel(false));

    assertOneWindowPolls();
    releaseHolders();
    assertThat(waiters.subList(100, WAITER_COUNT)).allMatch(WaiterTest::isGranted);
  }

  @Test
  void reportsBusyAtDeadlineOfParkedWaiter() {
    List<CompletableFuture<LockHandle>> polling = startWaiters(WINDOW_CAPACITY, ofMinutes(1));
    List<CompletableFuture<LockHandle>> parked = startWaiters(WAITER_COUNT, ofSeconds(5));

    clock.advance(ofSeconds(5).minusNanos(1));
    assertThat(parked).noneMatch(Future::isDone);
    clock.advance(Duration.ofNanos(1));

    assertAllFailed(parked, LockBusyException.class);
    assertThat(polling).noneMatch(Future::isDone);
  }

  @Test
  void reportsOutageAtDeadlineOfParkedWaiter() {
    startWaiters(WINDOW_CAPACITY, ofMinutes(1));
    List<CompletableFuture<LockHandle>> parked = startWaiters(WAITER_COUNT, ofSeconds(5));

    node.partition();
    clock.advance(ofSeconds(8));

    assertAllFailed(parked, LockUnavailableException.class);
    node.restore();
  }

  @Test
  void grantsEveryWaiterAfterReleaseDuringOutage() {
    List<CompletableFuture<LockHandle>> waiters = startWaiters(WAITER_COUNT, ofMinutes(1));
    node.partition();
    releaseHolders();
    clock.advance(ofSeconds(10));
    assertThat(waiters).noneMatch(Future::isDone);

    node.restore();
    clock.advance(SimulatedNetwork.TIMEOUT.plusSeconds(1));

    assertThat(waiters).allMatch(WaiterTest::isGranted);
  }

  @Test
  void failsParkedWaitersOnShutdown() {
    List<CompletableFuture<LockHandle>> waiters = startWaiters(WAITER_COUNT, ofMinutes(1));
    clock.advance(ofSeconds(5));

    node.getEngine().rejectNewRequests();
    clock.advance(ZERO);

    assertAllFailed(waiters, LockUnavailableException.class);
  }

  /** Each waiter releases its lock as soon as it is granted. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tests check the returned futures.
  private List<CompletableFuture<LockHandle>> startWaiters(int count, Duration timeout) {
    return Stream.generate(() -> node.acquireAndRunDueTasks(request.waitFor(timeout)))
        .limit(count)
        .peek(waiter -> waiter.thenAccept(SimulatedNetwork::releaseHandle))
        .toList();
  }

  private void releaseHolders() {
    holders.forEach(SimulatedNetwork::releaseHandle);
    clock.advance(ZERO);
  }

  private void assertOneWindowPolls() {
    clock.advance(ofSeconds(1));
    node.getSentOperations().clear();
    clock.advance(ofSeconds(9));

    // The poll interval is between 750 ms and 1 s.
    assertThat(node.getSentOperations().size())
        .isBetween(9 * WINDOW_CAPACITY, 12 * WINDOW_CAPACITY);
  }

  private static void assertAllFailed(
      List<CompletableFuture<LockHandle>> waiters, Class<?> expectedType) {
    assertThat(waiters).extracting(Future::exceptionNow).hasOnlyElementsOfType(expectedType);
  }

  private static boolean isGranted(Future<LockHandle> waiter) {
    return waiter.state() == Future.State.SUCCESS;
  }
}
