package dev.latchkey.bench;

import dev.latchkey.bench.environment.BenchmarkEnvironment;
import dev.latchkey.bench.environment.RunConfig;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.MarkdownReport;
import dev.latchkey.bench.report.ResultFiles;
import dev.latchkey.bench.report.RowResult;
import dev.latchkey.bench.report.SvgChart;
import dev.latchkey.bench.report.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;

/**
 * The entry point of {@code scripts/bench}. The exit code is 1 if a trial fails and 2 for invalid
 * arguments. A missed target is reported, but does not affect the exit code.
 */
public final class BenchmarkMain {
  private final CommandLineOptions options;
  private final List<RowResult> results = new ArrayList<>();
  private String lastConditions = "";

  private BenchmarkMain(CommandLineOptions options) {
    this.options = options;
  }

  public static void main(String[] arguments) throws IOException {
    CommandLineOptions options = new CommandLineOptions();
    CommandLine commandLine = new CommandLine(options);
    try {
      commandLine.parseArgs(arguments);
      if (commandLine.isUsageHelpRequested()) {
        System.out.println(commandLine.getUsageMessage() + "\n" + RowCatalog.formatRowNames());
        return;
      }
      options.validateValues();
      System.exit(new BenchmarkMain(options).runRows() ? 0 : 1);
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\nRun scripts/bench --help for the options.");
      System.exit(2);
    }
  }

  /** Returns whether every trial succeeded. */
  private boolean runRows() throws IOException {
    if (options.getResultFiles().isEmpty()) {
      String timestamp =
          DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").format(LocalDateTime.now(ZoneOffset.UTC));
      Path resultFile = Path.of("lock-bench/target/results", timestamp + ".json");
      System.err.println("Saving results to " + resultFile);
      for (BenchmarkRow row : options.selectRows()) {
        reportResult(measureRow(row));
        ResultFiles.writeResults(resultFile, results);
      }
    } else {
      List<RowResult> savedResults = ResultFiles.readResults(options.getResultFiles());
      for (BenchmarkRow row : options.selectRows()) {
        savedResults.stream()
            .filter(result -> row.name().equals(result.rowName()))
            .forEach(this::reportResult);
      }
    }
    String targetTable = formatTargets(results);
    if (results.size() > 1 && !targetTable.isEmpty()) {
      System.out.println("### All targets\n\n" + targetTable);
    }
    options.getChartFile().ifPresent(this::writeChart);
    return results.stream().allMatch(result -> result.failures().isEmpty());
  }

  private RowResult measureRow(BenchmarkRow row) {
    List<RowResult.Trial> trials = new ArrayList<>();
    List<RowResult.Failure> failures = new ArrayList<>();
    List<Variant> variants = new ArrayList<>(options.selectVariants(row));
    try (BenchmarkEnvironment environment =
        row.environmentFactory().startEnvironment(options.createRunConfig(row))) {
      for (int repeat = 0; repeat < options.getRepeatCount(row); repeat++) {
        for (Variant variant : variants) {
          try {
            trials.add(new RowResult.Trial(variant, environment.measureVariant(variant).values()));
          } catch (Exception e) {
            // One failed trial must not abort a long run.
            failures.add(reportFailure(row, variant, e));
          }
        }
        // Changes the order in each repeat, so that no variant always runs first.
        Collections.rotate(variants, -1);
      }
    } catch (Exception e) {
      failures.add(reportFailure(row, variants.getFirst(), e));
    }
    return new RowResult(row.name(), row.title(), formatConditions(row), trials, failures);
  }

  private void reportResult(RowResult result) {
    results.add(result);
    if (!result.conditions().equals(lastConditions)) {
      lastConditions = result.conditions();
      System.out.println(lastConditions + "\n");
    }
    System.out.println(MarkdownReport.formatMetrics(result));
    String targetTable = formatTargets(List.of(result));
    if (!targetTable.isEmpty()) {
      System.out.println(targetTable);
    }
  }

  private void writeChart(Path file) {
    try {
      Files.writeString(file, SvgChart.renderResults(results));
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot write --chart file " + file + ": " + e, e);
    }
  }

  private String formatConditions(BenchmarkRow row) {
    RunConfig config = options.createRunConfig(row);
    TimingConfig timing = config.timing();
    List<String> jvmOptions = config.extraJvmOptions();
    return "Java %s on %d %s cores%s. Repeats: %d%s, %s."
        .formatted(
            Runtime.version().feature(),
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.arch"),
            jvmOptions.isEmpty() ? "" : ", with " + String.join(" ", jvmOptions),
            options.getRepeatCount(row),
            config.reuseJvms() ? " (JVMs reused)" : "",
            row.timingProfile() == TimingProfile.LEASE_DURATION
                ? "each for longer than a lease"
                : "each of %s s after %s%s s of warm-up"
                    .formatted(
                        timing.measurementSeconds(),
                        timing.adaptiveWarmUp() ? "up to " : "",
                        timing.warmUpSeconds()));
  }

  private static RowResult.Failure reportFailure(BenchmarkRow row, Variant variant, Exception e) {
    System.err.println("Variant " + variant + " failed in row " + row.name() + ":");
    e.printStackTrace(System.err);
    return new RowResult.Failure(variant, e.toString());
  }

  private static String formatTargets(List<RowResult> results) {
    return MarkdownReport.formatTargets(
        results, result -> RowCatalog.findRows(result.rowName()).getFirst().targets());
  }
}
