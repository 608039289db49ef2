package dev.latchkey.faults;

import dev.latchkey.fixtures.RedisServer;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/**
 * The entry point of {@code scripts/faults}: runs the fault schedule on each topology, and prints
 * the results.
 */
public final class FaultTestMain {
  private FaultTestMain() {}

  /** Exits with status 1 if a run failed, and with status 2 if an argument is invalid. */
  public static void main(String[] arguments) throws Exception {
    if (List.of(arguments).contains("--help")) {
      System.out.println(FaultTestOptions.USAGE);
      return;
    }
    FaultTestOptions options;
    try {
      options = FaultTestOptions.parse(arguments);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + FaultTestOptions.USAGE);
      System.exit(2);
      return;
    }
    System.exit(
        runTopologies(options, System.out).stream().allMatch(TopologyRun::hasPassed) ? 0 : 1);
  }

  static List<TopologyRun> runTopologies(FaultTestOptions options, PrintStream out)
      throws ExecutionException, InterruptedException {
    out.println("Seed " + options.seed());
    if (!RedisServer.canShiftClock()) {
      out.println("Skipping clock jumps: they require Linux and cc.");
    }
    List<Future<TopologyRun>> pendingRuns = new ArrayList<>();
    try (ExecutorService executor = Executors.newFixedThreadPool(options.parallelism())) {
      for (Topology topology : options.topologies()) {
        if (topology == Topology.QUORUM && options.lockUnderTest().isRedisson()) {
          out.println("Skipping quorum: it is not supported with --lock rlock or rfencedlock.");
        } else {
          pendingRuns.add(executor.submit(() -> new TopologyRun(options, topology, out)));
        }
      }
    }
    List<TopologyRun> runs = new ArrayList<>();
    for (Future<TopologyRun> pendingRun : pendingRuns) {
      runs.add(pendingRun.get());
    }
    out.println();
    printRow(out, "", runs, run -> FaultTestOptions.formatEnumName(run.topology));
    printRow(out, "grants", runs, run -> "%,d".formatted(run.grantCount));
    printRow(
        out,
        "faults",
        runs,
        run -> run.recoverySecondsByFault.values().stream().mapToInt(List::size).sum());
    for (HistoryChecker.Violation violation : HistoryChecker.Violation.values()) {
      printRow(
          out,
          violation.description,
          runs,
          run -> "%,d".formatted(run.checker.getViolationCount(violation)));
    }
    out.println(
        "\nRecovery time in seconds, from fault end until every worker has a grant: median, max");
    for (FaultType fault : options.faultTypes()) {
      printRow(
          out,
          FaultTestOptions.formatEnumName(fault),
          runs,
          run -> formatMedianAndMax(run.recoverySecondsByFault.getOrDefault(fault, List.of())));
    }
    out.println();
    runs.forEach(run -> printResult(out, options, run));
    return runs;
  }

  private static void printResult(PrintStream out, FaultTestOptions options, TopologyRun run) {
    if (run.hasPassed()) {
      out.println("Passed on " + FaultTestOptions.formatEnumName(run.topology) + ".");
      return;
    }
    out.println("FAILED: " + options.formatReplayCommand(run.topology));
    run.checker.firstExamples.forEach(
        (violation, example) -> out.println("  " + violation.description + ", first: " + example));
    run.failures.forEach(failure -> out.println("  " + failure));
  }

  private static String formatMedianAndMax(List<Double> seconds) {
    List<Double> sorted = seconds.stream().sorted().toList();
    return sorted.isEmpty()
        ? ""
        : "%.1f, %.1f".formatted(sorted.get(sorted.size() / 2), sorted.getLast());
  }

  private static void printRow(
      PrintStream out,
      String title,
      List<TopologyRun> runs,
      Function<TopologyRun, Object> cellValue) {
    out.printf("%-51s", title);
    runs.forEach(run -> out.printf("%12s", cellValue.apply(run)));
    out.println();
  }
}
