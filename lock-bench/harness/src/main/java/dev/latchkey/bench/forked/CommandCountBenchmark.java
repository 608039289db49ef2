package dev.latchkey.bench.forked;

import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.bench.report.Variant;

/** Counts the Redis commands per call of each {@link WeldCallBenchmark} method. */
public final class CommandCountBenchmark {
  private static final int CALL_COUNT = 1_000;

  private final RedisCounters redisCounters;
  private double commandsPerCall;

  private CommandCountBenchmark(RedisCounters redisCounters) {
    this.redisCounters = redisCounters;
  }

  /** The only argument is a {@link TrialConfig} as JSON. */
  public static void main(String[] arguments) {
    MeasurementLoop.serveRequests(arguments[0], config -> () -> measureCommands(config));
  }

  private static Sample measureCommands(TrialConfig config) {
    config.endpoint().getLockProperties().forEach(System::setProperty);
    WeldCallBenchmark calls = new WeldCallBenchmark();
    calls.startContainer();
    // The first call connects to Redis. Its commands must not be counted.
    calls.callLockManager();
    CommandCountBenchmark benchmark =
        new CommandCountBenchmark(new RedisCounters(config.endpoint()));
    if (config.variant() == Variant.REENTRY) {
      calls.runWithLockHeld(() -> benchmark.countCommands(calls::callAnnotatedMethod));
    } else {
      benchmark.countCommands(
          config.variant() == Variant.ANNOTATION
              ? calls::callAnnotatedMethod
              : calls::callLockManager);
    }
    return Sample.EMPTY.withMetric(Metric.REDIS_COMMANDS, benchmark.commandsPerCall);
  }

  private void countCommands(Runnable call) {
    double startCount = redisCounters.readCommandCount();
    for (int i = 0; i < CALL_COUNT; i++) {
      call.run();
    }
    // Subtracts the INFO command that read startCount.
    commandsPerCall = (redisCounters.readCommandCount() - startCount - 1) / CALL_COUNT;
  }
}
