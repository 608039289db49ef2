package dev.latchkey.bench.forked;

import dev.latchkey.bench.load.LatchkeyClient;
import dev.latchkey.bench.load.LockClient;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.load.StallScenario;
import dev.latchkey.redis.RedisLockManager;
import java.util.List;

/** Runs a {@link StallScenario} on two lock managers with default settings. */
public final class StallBenchmark {
  private StallBenchmark() {}

  /** The only argument is a {@link TrialConfig} as JSON. */
  public static void main(String[] arguments) {
    MeasurementLoop.serveRequests(arguments[0], config -> () -> measureRecovery(config));
  }

  private static Sample measureRecovery(TrialConfig config) throws InterruptedException {
    List<LockClient> clients = List.of(openClient(config), openClient(config));
    return new StallScenario(config.workload(), clients, new RedisCounters(config.endpoint()))
        .measureRecovery(config.timing());
  }

  private static LockClient openClient(TrialConfig config) {
    return LatchkeyClient.createWithDefaultTimeout(
        RedisLockManager.open(config.endpoint().getLockProperties()));
  }
}
