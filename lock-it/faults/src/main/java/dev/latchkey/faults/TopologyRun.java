package dev.latchkey.faults;

import dev.latchkey.fixtures.RedisDeployment;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs one fault schedule on one topology, and checks the resulting history. */
final class TopologyRun {
  final Topology topology;
  final HistoryChecker checker;
  final int grantCount;

  /** Per fault type, the seconds from the end of each injection until every worker had a grant. */
  final Map<FaultType, List<Double>> recoverySecondsByFault = new EnumMap<>(FaultType.class);

  /** Liveness failures, leaks and crashes. Safety violations are in {@link #checker}. */
  final List<String> failures = new ArrayList<>();

  private final FaultTestOptions options;
  private final GrantHistory history;
  private final OutageLog outageLog = new OutageLog();

  TopologyRun(FaultTestOptions options, Topology topology, PrintStream log)
      throws IOException, InterruptedException {
    this.options = options;
    this.topology = topology;
    Path historyFile = Files.createTempFile("latchkey-history", "");
    try (RedisDeployment redis = topology.startDeployment()) {
      history = new GrantHistory(historyFile);
      WorkerAccount account = new WorkerAccount(redis);
      try (WorkerPool workerPool = new WorkerPool(options, redis, historyFile)) {
        executeSchedule(redis, account, workerPool, log);
        checkLeaks(redis, workerPool);
        failures.addAll(workerPool.getCrashReports());
      }
    } finally {
      Files.delete(historyFile);
    }
    grantCount = history.getGrantCount();
    checker = new HistoryChecker(history, outageLog);
  }

  boolean hasPassed() {
    return failures.isEmpty()
        && Set.of(HistoryChecker.Violation.UNFENCED_UPDATE_LOST)
            .containsAll(checker.violationCounts.keySet());
  }

  private void executeSchedule(
      RedisDeployment redis, WorkerAccount account, WorkerPool workerPool, PrintStream log)
      throws IOException, InterruptedException {
    ServerFaultInjector serverFaults = new ServerFaultInjector(redis, options.getRestartGrace());
    FaultInjector faultInjector =
        new FaultInjector(serverFaults, workerPool, outageLog, options.getRestartGrace());
    boolean isAvailable = awaitProgress("startup", List.of(Workload.PROBE));
    List<FaultSchedule.Step> steps = FaultSchedule.createSteps(options, topology);
    for (int i = 0; i < steps.size() && isAvailable; i++) {
      FaultSchedule.Step step = steps.get(i);
      account.setInfoDenied(step.denyInfo());
      Thread.sleep(700);
      awaitGrantCount((long) options.minGrantCount() * (i + 1) / steps.size());
      long faultStartNanos = System.nanoTime();
      faultInjector.injectFault(step);
      long faultEndNanos = System.nanoTime();
      isAvailable = awaitProgress(step.formatDescription(), List.of(Workload.PROBE));
      double recoverySeconds = (System.nanoTime() - faultEndNanos) / 1e9;
      recoverySecondsByFault
          .computeIfAbsent(step.fault(), unused -> new ArrayList<>())
          .add(recoverySeconds);
      log.printf(
          "%-9s at %.3f  recovered in %4.1f s from %s%n",
          FaultTestOptions.formatEnumName(topology),
          faultStartNanos / 1e9,
          recoverySeconds,
          step.formatDescription());
      if (recoverySeconds > options.getLease().toSeconds() + 8) {
        log.println(workerPool.formatRecentAcquireFailures());
      }
      serverFaults.restoreDeployment();
    }
    // A job's key is granted too rarely to wait for a grant in every worker.
    List<Workload> workloads =
        options.lockUnderTest().getWorkloads(topology == Topology.QUORUM).stream()
            .filter(workload -> workload != Workload.JOB)
            .toList();
    if (!isAvailable || !awaitProgress("the last fault", workloads)) {
      log.println(workerPool.formatRecentAcquireFailures());
    }
  }

  private void checkLeaks(RedisDeployment redis, WorkerPool workerPool)
      throws IOException, InterruptedException {
    failures.addAll(workerPool.stopWorkloads());
    // A killed worker's locks remain for up to two base leases, and its queue entries for a few
    // seconds.
    // A backward clock jump adds up to four base leases.
    if (!waitUntil(
        options.getLease().multipliedBy(6).plusSeconds(5), () -> redis.listKeys().isEmpty())) {
      List<String> keys = redis.listKeys();
      failures.add(
          keys.size() + " keys leaked in Redis, such as " + keys.stream().limit(1).toList());
    }
  }

  /**
   * Waits until every worker has a grant in each of {@code workloads} for a request that started
   * after this call.
   */
  private boolean awaitProgress(String precedingEvent, List<Workload> workloads)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    Supplier<List<String>> stalledWorkloads =
        () ->
            workloads.stream()
                .flatMap(
                    workload ->
                        IntStream.range(0, Worker.WORKER_COUNT)
                            .filter(
                                workerIndex ->
                                    history.getLastSuccessNanos(workerIndex, workload) < startNanos)
                            .mapToObj(
                                workerIndex ->
                                    FaultTestOptions.formatEnumName(workload)
                                        + " in worker "
                                        + workerIndex))
                .toList();
    boolean hasProgressed = waitUntil(getProgressTimeout(), () -> stalledWorkloads.get().isEmpty());
    if (!hasProgressed) {
      failures.add("no progress after " + precedingEvent + " for " + stalledWorkloads.get());
    }
    return hasProgressed;
  }

  /** Waits until the history has {@code grantCount} grants, as long as their number increases. */
  private void awaitGrantCount(long grantCount) throws InterruptedException {
    while (history.getGrantCount() < grantCount) {
      int previousCount = history.getGrantCount();
      if (!waitUntil(getProgressTimeout(), () -> history.getGrantCount() > previousCount)) {
        failures.add("no progress after " + previousCount + " grants");
        return;
      }
    }
  }

  private Duration getProgressTimeout() {
    return options.getLease().multipliedBy(8).plusSeconds(45);
  }

  private static boolean waitUntil(Duration timeout, BooleanSupplier condition)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - startNanos > timeout.toNanos()) {
        return false;
      }
      Thread.sleep(20);
    }
    return true;
  }
}
