package dev.latchkey.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class CumulativeCountersTest {
  @Test
  void countsBytesAllocatedByVirtualThread() throws InterruptedException {
    AtomicReference<byte[]> retainedArray = new AtomicReference<>();
    double startBytes = CumulativeCounters.ALLOCATION.readValues().get(Metric.ALLOCATED_BYTES);
    Thread.ofVirtual().start(() -> retainedArray.set(new byte[20_000_000])).join();
    assertThat(CumulativeCounters.ALLOCATION.readValues().get(Metric.ALLOCATED_BYTES) - startBytes)
        .isGreaterThanOrEqualTo(retainedArray.get().length);
  }
}
