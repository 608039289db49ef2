package dev.latchkey.bench.forked;

import dev.latchkey.bench.load.CumulativeCounters;
import dev.latchkey.bench.load.LatchkeyClient;
import dev.latchkey.bench.load.LoadGenerator;
import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.peers.JedisLockClient;
import dev.latchkey.bench.peers.RedisEndpoint;
import dev.latchkey.bench.peers.RedissonLockClient;
import dev.latchkey.bench.peers.SpringLockClient;
import dev.latchkey.bench.report.Variant;
import dev.latchkey.redis.RedisLockManager;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** Measures the throughput, latency and cost of one library on one workload. */
public final class ThroughputBenchmark {
  private ThroughputBenchmark() {}

  /** The only argument is a {@link TrialConfig} as JSON. */
  public static void main(String[] arguments) {
    MeasurementLoop.serveRequests(
        arguments[0],
        config ->
            config.useDelayProxy()
                ? createProxiedMeasurement(config)
                : createDirectMeasurement(config));
  }

  private static Callable<Sample> createDirectMeasurement(TrialConfig config)
      throws InterruptedException {
    RedisCounters redisCounters = new RedisCounters(config.endpoint());
    LoadGenerator generator = startGenerator(config, config.endpoint());
    generator.runWarmUp(config.timing());
    return () -> {
      Sample sample = measureCyclesThenPause(generator, config, List.of(redisCounters));
      // The metric is present only if the endpoint has a replica.
      if (sample.values().getOrDefault(Metric.WAIT_COMMANDS, 1.0) == 0) {
        throw new IllegalStateException(
            config.variant() + " sent no WAIT command, so the replica acknowledged no lock.");
      }
      return sample;
    };
  }

  private static Callable<Sample> createProxiedMeasurement(TrialConfig config)
      throws InterruptedException, IOException {
    RedisCounters redisCounters = new RedisCounters(config.endpoint());
    DelayProxyProcess proxy = new DelayProxyProcess(config.endpoint().ports().getFirst());
    LoadGenerator generator = startGenerator(config, proxy.getEndpoint());
    // With the delay enabled, the warm-up would run too few cycles to trigger JIT compilation.
    generator.runWarmUp(config.timing());
    proxy.enableDelay();
    return () -> {
      Sample sample = measureCyclesThenPause(generator, config, List.of(redisCounters, proxy));
      double pingMillis = proxy.measurePingMillis();
      double meanCycleMillis = 1e3 * config.workload().callerCount() / sample.getValue(Metric.RATE);
      return sample
          .withMetric(Metric.PING_MILLIS, pingMillis)
          .withMetric(Metric.ROUND_TRIPS, meanCycleMillis / pingMillis);
    };
  }

  private static Sample measureCyclesThenPause(
      LoadGenerator generator, TrialConfig config, List<CumulativeCounters> counters)
      throws InterruptedException {
    Sample sample = generator.measureCycles(config.timing().measurementSeconds(), counters);
    generator.pauseCallers();
    return sample;
  }

  private static LoadGenerator startGenerator(TrialConfig config, RedisEndpoint endpoint)
      throws InterruptedException {
    Variant variant = config.variant();
    LoadGenerator generator =
        new LoadGenerator(
            config.workload(), openClient(variant, endpoint), openClient(variant, endpoint));
    if (variant == Variant.LATCHKEY_ASYNC || variant == Variant.REDISSON_ASYNC) {
      generator.startAsyncCallers();
    } else {
      generator.startCallers();
    }
    return generator;
  }

  private static LockClient openClient(Variant variant, RedisEndpoint endpoint) {
    return switch (variant) {
      case LATCHKEY, LATCHKEY_ASYNC ->
          new LatchkeyClient(RedisLockManager.open(endpoint.getLockProperties()));
      case REDISSON, REDISSON_ASYNC -> new RedissonLockClient(endpoint);
      case SPRING -> new SpringLockClient(endpoint, RedisLockType.PUB_SUB_LOCK);
      case SPRING_SPIN -> new SpringLockClient(endpoint, RedisLockType.SPIN_LOCK);
      case JEDIS -> new JedisLockClient(endpoint);
      default -> throw new IllegalArgumentException("Variant " + variant + " has no LockClient.");
    };
  }
}
