package dev.latchkey.faults;

import static java.util.Objects.requireNonNull;

import dev.latchkey.fixtures.ChildProcess;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.fixtures.SentinelDeployment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Manages the worker JVMs and their proxies to Redis. */
final class WorkerPool implements AutoCloseable {
  /** Matches a SEVERE log record or an uncaught exception, with up to 30 stack frames. */
  private static final Pattern CRASH_PATTERN =
      Pattern.compile(
          "(?m)^(SEVERE|"
              + Pattern.quote(Worker.CRASHED_PREFIX)
              + ").*(\\R.*(\\R\\tat .*){1,30})?");

  /** The worker that a partition leaves with the old primary. */
  static final int MINORITY_WORKER_INDEX = 0;

  private final FaultTestOptions options;
  private final RedisDeployment redis;
  private final Path historyFile;
  private final ChildProcess[] workers = new ChildProcess[Worker.WORKER_COUNT];
  private final int[] commandCounts = new int[Worker.WORKER_COUNT];
  private final List<List<FaultyProxy>> proxiesByWorker = new ArrayList<>();
  private final List<String> crashReports = new ArrayList<>();

  WorkerPool(FaultTestOptions options, RedisDeployment redis, Path historyFile) throws IOException {
    this.options = options;
    this.redis = redis;
    this.historyFile = historyFile;
    for (int i = 0; i < workers.length; i++) {
      // Sentinel and Cluster announce each server's proxy, so all workers share those proxies.
      proxiesByWorker.add(
          redis.getProxies().isEmpty()
              ? redis.getServers().stream()
                  .map(server -> new FaultyProxy(server.getPort()))
                  .toList()
              : List.of());
      startWorker(i);
    }
    IntStream.range(0, workers.length).forEach(this::awaitCommands);
  }

  /** Returns whether a link fault affects all workers. */
  boolean hasSharedProxies() {
    return !redis.getProxies().isEmpty();
  }

  /**
   * Returns the proxies of {@code workerIndex}, or the proxy of {@code server} if the workers share
   * proxies.
   */
  List<FaultyProxy> getProxies(int workerIndex, RedisServer server) {
    return redis.getProxies().isEmpty()
        ? proxiesByWorker.get(workerIndex)
        : List.of(requireNonNull(redis.getProxies().get(server)));
  }

  void signalWorker(int workerIndex, String signalName) {
    workers[workerIndex].sendSignal(signalName);
  }

  /** Sends {@code command} without waiting for its execution. */
  void sendCommand(int workerIndex, Worker.Command command) throws IOException {
    workers[workerIndex].writeLine(command.name());
    commandCounts[workerIndex]++;
  }

  /** Waits until the worker has executed every command. */
  void awaitCommands(int workerIndex) {
    workers[workerIndex].awaitOutput(Worker.formatCompletionMessage(commandCounts[workerIndex]));
  }

  void killWorker(int workerIndex) {
    workers[workerIndex].close();
    collectCrashReports(workers[workerIndex]);
  }

  /** Starts a worker's JVM and its first node, without waiting for either. */
  void startWorker(int workerIndex) throws IOException {
    workers[workerIndex] =
        ChildProcess.startMainClass(
            Worker.class,
            Stream.concat(
                    Stream.of(
                        historyFile, workerIndex, options.lockUnderTest(), options.getLease()),
                    createSettings(workerIndex).entrySet().stream())
                .map(String::valueOf)
                .toArray(String[]::new));
    commandCounts[workerIndex] = 0;
    sendCommand(workerIndex, Worker.Command.JOIN);
  }

  /** Stops the workloads, and returns a report for each worker that has leaked engine objects. */
  List<String> stopWorkloads() throws IOException {
    for (int i = 0; i < workers.length; i++) {
      sendCommand(i, Worker.Command.STOP);
    }
    IntStream.range(0, workers.length).forEach(this::awaitCommands);
    Arrays.stream(workers).forEach(this::collectCrashReports);
    return Arrays.stream(workers)
        .flatMap(process -> process.getOutput().lines())
        .filter(line -> line.startsWith(Worker.LEAKED_OBJECTS_PREFIX))
        .toList();
  }

  List<String> getCrashReports() {
    return crashReports;
  }

  /** Returns each worker's last 12 acquire failure messages. */
  String formatRecentAcquireFailures() {
    return Arrays.stream(workers)
        .map(
            process ->
                process
                    .getOutput()
                    .lines()
                    .filter(line -> line.startsWith(Worker.ACQUIRE_FAILED_PREFIX))
                    .toList())
        .map(
            lines -> String.join("\n", lines.subList(Math.max(0, lines.size() - 12), lines.size())))
        .collect(Collectors.joining("\n---\n"));
  }

  @Override
  public void close() throws IOException {
    Arrays.stream(workers).forEach(ChildProcess::close);
    for (FaultyProxy proxy : proxiesByWorker.stream().flatMap(List::stream).toList()) {
      proxy.close();
    }
  }

  private void collectCrashReports(ChildProcess process) {
    CRASH_PATTERN
        .matcher(process.getOutput())
        .results()
        .map(MatchResult::group)
        .forEach(crashReports::add);
  }

  private Map<String, String> createSettings(int workerIndex) {
    Map<String, String> settings = new HashMap<>(redis.getSettings());
    if (redis instanceof SentinelDeployment sentinel) {
      settings.put("lock.redis.sentinel-username", "default");
      if (workerIndex == MINORITY_WORKER_INDEX) {
        settings.putAll(sentinel.getMinoritySettings());
      }
    }
    // A server that has restarted empty must not be taken for a new one.
    settings.remove("lock.redis.trust-empty-store");
    settings.putAll(WorkerAccount.SETTINGS);
    if (!hasSharedProxies()) {
      settings.put(
          "lock.redis.address",
          proxiesByWorker.get(workerIndex).stream()
              .map(proxy -> "127.0.0.1:" + proxy.getPort())
              .collect(Collectors.joining(",")));
    }
    if (!options.useDefaults()) {
      settings.put("lock.lease", options.getWorkerLease(workerIndex).toString());
      settings.put("lock.redis.restart-grace", options.getRestartGrace().toString());
      settings.put("lock.redis.timeout", "500ms");
    }
    return settings;
  }
}
