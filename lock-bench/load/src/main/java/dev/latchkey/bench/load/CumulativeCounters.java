package dev.latchkey.bench.load;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;

/** Monotonic counters, which are read at the start and at the end of a measurement. */
@FunctionalInterface
public interface CumulativeCounters {
  /** The bytes allocated by all threads, including terminated threads and carrier threads. */
  CumulativeCounters ALLOCATION =
      () ->
          Map.of(
              Metric.ALLOCATED_BYTES,
              (double)
                  ((ThreadMXBean) ManagementFactory.getThreadMXBean())
                      .getTotalThreadAllocatedBytes());

  Map<Metric, Double> readValues();
}
