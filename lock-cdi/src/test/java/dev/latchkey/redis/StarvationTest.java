package dev.latchkey.redis;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockHandle;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that compete with callers that never pause. */
class StarvationTest extends SingleServerTestBase {
  private final LockManager firstManager = managers.connectManager(redis.getAddress());
  private final LockManager secondManager = managers.connectManager(redis.getAddress());
  private final List<CompletableFuture<Boolean>> loops = new ArrayList<>();
  private final AtomicInteger grantCount = new AtomicInteger();
  private volatile boolean running = true;

  @AfterEach
  void stopLoops() {
    running = false;
    loops.forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exclusive", "shared", "permits", "fair"})
  void grantsHotKeyToHighLatencyNode(String kind) {
    LockManager highLatencyManager =
        managers.connectManager(proxy.getAddress(), "redis.timeout=5s");
    LockRequest hotRequest = kind.equals("permits") ? KEY.permits(2) : KEY;
    LockRequest highLatencyRequest =
        switch (kind) {
          case "shared" -> KEY.shared();
          case "fair" -> KEY.fair();
          default -> hotRequest;
        };
    startHotKeyLoops(hotRequest);
    proxy.requests.setDelay(ofMillis(150));
    proxy.replies.setDelay(ofMillis(150));

    for (int call = 0; call < 3; call++) {
      assertThat(highLatencyManager.call(highLatencyRequest, LockHandle::isHeld)).isTrue();
    }
  }

  @Test
  void nodeWithoutWakeUpsIsGrantedAHotKey() {
    redis.sendCommand("ACL", "SETUSER", "polling", "on", ">secret", "~*", "resetchannels", "+@all");
    LockManager polling =
        managers.connectManager(
            redis.getAddress(), "redis.username=polling", "redis.password=secret");
    startHotKeyLoops(KEY);

    for (int call = 0; call < 2; call++) {
      assertThat(polling.call(KEY, LockHandle::isHeld)).isTrue();
    }
  }

  @Test
  void waiterIsGrantedWhileItsNodeSaturatesRedisWithOtherKeys() {
    LockManager saturated = managers.connectManager(proxy.getAddress(), "redis.timeout=20s");
    LockHandle holder = firstManager.acquire(KEY);
    // The delay limits the throughput, so that new requests are always pending on the node.
    proxy.replies.setDelay(ofMillis(50));
    for (int index = 0; index < 5_000; index++) {
      startLoop(saturated, LockRequest.of("other" + index), Duration.ZERO);
    }
    CompletableFuture<LockHandle> waiter = ContractTestBase.startWaiter(saturated, KEY);
    await()
        .atMost(ofSeconds(30))
        .until(() -> redis.sendCommand("EXISTS", "lock:\u0001queue:k").equals(1L));
    // Longer than the poll interval, so that the waiter has submitted a routine poll.
    ManagerFixture.sleep(ofMillis(1_500));

    holder.close();

    assertThat(waiter).succeedsWithin(ofSeconds(20));
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 700})
  void requestForManyContendedKeysIsGranted(int holdMillis) {
    List<String> keys = IntStream.range(0, 300).mapToObj(index -> "k" + index).toList();
    for (int index = 0; index < keys.size(); index++) {
      startLoop(
          index % 2 == 0 ? firstManager : secondManager,
          LockRequest.of(keys.get(index)),
          ofMillis(holdMillis));
    }
    await().until(() -> grantCount.get() > keys.size());

    assertThat(firstManager.call(LockRequest.of(keys), LockHandle::isHeld)).isTrue();
  }

  @Test
  void overlappingLargeRequestsAndNestedCallersAllProceed() {
    List<String> keys = IntStream.range(100, 400).mapToObj(index -> "k" + index).toList();
    keys.forEach(key -> startLoop(secondManager, LockRequest.of(key), ofMillis(100)));
    await().until(() -> grantCount.get() > keys.size());
    Duration waitTimeout = ofSeconds(30);

    List<CompletableFuture<Boolean>> calls =
        List.of(
            ManagerFixture.runInBackground(
                () ->
                    firstManager.call(
                        LockRequest.of(keys).waitFor(waitTimeout), LockHandle::isHeld)),
            ManagerFixture.runInBackground(
                () ->
                    secondManager.call(
                        LockRequest.of(keys.subList(50, 300)).waitFor(waitTimeout),
                        LockHandle::isHeld)),
            ManagerFixture.runInBackground(
                () ->
                    firstManager.call(
                        LockRequest.of("k120").waitFor(waitTimeout),
                        () -> {
                          ManagerFixture.sleep(ofMillis(400));
                          return firstManager.call(
                              LockRequest.of("k390").waitFor(waitTimeout), LockHandle::isHeld);
                        })));

    assertThat(calls).allMatch(CompletableFuture::join);
  }

  private void startHotKeyLoops(LockRequest request) {
    for (int index = 0; index < 8; index++) {
      startLoop(index % 2 == 0 ? firstManager : secondManager, request, ofMillis(2));
    }
    await().until(() -> grantCount.get() > 50);
  }

  private void startLoop(LockManager manager, LockRequest request, Duration holdTime) {
    loops.add(
        ManagerFixture.runInBackground(
            () -> {
              while (running) {
                manager.run(request.waitFor(ofSeconds(60)), () -> ManagerFixture.sleep(holdTime));
                grantCount.incrementAndGet();
              }
              return true;
            }));
  }
}
