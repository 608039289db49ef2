package dev.latchkey.internal.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockHandle;
import dev.latchkey.LockRequest;
import dev.latchkey.internal.util.ManualScheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultiKeyAcquisitionTest {
  private final SimulatedNetwork network = new SimulatedNetwork(0);
  private final ManualScheduler clock = network.getClock();
  private final SimulatedNetwork.Node node = network.addNode();
  private final SimulatedNetwork.Node otherNode = network.addNode();

  @ParameterizedTest
  @CsvSource({"4, 3000", "6, 2000", "10, 1000", "12, 1000", "13, 2500", "40, 1000", "1000, 100"})
  void acquiresContendedKeysWithinDefaultWait(int keyCount, int holdMillis) {
    List<String> keys = IntStream.range(0, keyCount).mapToObj("k%04d"::formatted).toList();
    Duration holdTime = ofMillis(holdMillis);
    // The worst case for a wait in key order: each key is reacquired just before the previous one.
    for (String key : keys.reversed()) {
      startLoop(key, holdTime);
      clock.advance(holdTime.dividedBy(10L * keyCount));
    }

    CompletableFuture<LockHandle> acquisition = node.startAcquire(LockRequest.of(keys));
    clock.advance(SimulatedNetwork.DEFAULTS.waitTimeout());

    assertThat(acquisition).isCompleted();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The wait outlasts the test, so it cannot fail.
  private void startLoop(String key, Duration holdTime) {
    otherNode
        .startAcquire(LockRequest.of(key).waitFor(ofMinutes(1)))
        .thenAccept(
            handle ->
                clock.scheduleAt(
                    clock.nowNanos() + holdTime.toNanos(),
                    () -> {
                      SimulatedNetwork.releaseHandle(handle);
                      startLoop(key, holdTime);
                    }));
  }
}
