package dev.latchkey.bench.forked;

import dev.latchkey.bench.load.CumulativeCounters;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.peers.RedisEndpoint;
import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.PortAllocator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import redis.clients.jedis.Jedis;

/**
 * Runs a {@link DelayProxy} in a child process that exits with this JVM, and reads its CPU time.
 */
final class DelayProxyProcess implements CumulativeCounters {
  private static final int PING_COUNT = 60;

  private final int port = PortAllocator.findFreePort();
  private final ChildProcess process;
  private final ProcessHandle processHandle;

  DelayProxyProcess(int redisPort) {
    process = ChildProcess.startMainClass(DelayProxy.class, "" + port, "" + redisPort);
    process.awaitOutput(DelayProxy.READY_MESSAGE);
    processHandle =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().command().orElse("").endsWith("java"))
            .findAny()
            .orElseThrow();
  }

  RedisEndpoint getEndpoint() {
    return new RedisEndpoint("single", List.of(port));
  }

  void enableDelay() throws IOException {
    process.writeLine("");
  }

  /** Returns the median round-trip time through the proxy. */
  double measurePingMillis() {
    Histogram latenciesNanos = new Histogram(3);
    try (Jedis redis = RedisCounters.openConnection(port)) {
      for (int i = 0; i < PING_COUNT; i++) {
        long startNanos = System.nanoTime();
        redis.ping();
        latenciesNanos.recordValue(System.nanoTime() - startNanos);
      }
    }
    return latenciesNanos.getValueAtPercentile(50) / 1e6;
  }

  @Override
  public Map<Metric, Double> readValues() {
    return Map.of(
        Metric.PROXY_CPU_MICROS,
        processHandle.info().totalCpuDuration().orElseThrow().toNanos() / 1e3);
  }
}
