package dev.latchkey.bench;

import dev.latchkey.bench.environment.RunConfig;
import dev.latchkey.bench.load.TimingConfig;
import dev.latchkey.bench.report.Variant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code scripts/bench}, which picocli assigns to the fields. */
@Command(
    name = "scripts/bench",
    sortOptions = false,
    description =
        "Benchmarks Latchkey and other lock libraries. docs/performance.md describes the method.%n"
            + "For restarts and failovers, see scripts/bench availability --help.")
final class CommandLineOptions {
  @Parameters(
      paramLabel = "ROW",
      description =
          "Rows to run, by row name or by group: table (the default), wide, stall or all.")
  private List<String> rowNames = new ArrayList<>();

  @Option(
      names = "--libraries",
      split = ",",
      paramLabel = "NAME",
      description =
          "Libraries to measure: latchkey, redisson, spring, spring-spin, jedis or none (the demo"
              + " without locking).")
  private List<String> libraryNames = new ArrayList<>();

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Measurements per library and row. Default: 3 for most rows.")
  private @Nullable Integer repeatCount;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description =
          "Fixed warm-up duration, from 0 to 45. Default: until the JIT compiler is idle, at most"
              + " 12 for most rows.")
  private @Nullable Double warmUpSeconds;

  @Option(
      names = "--seconds",
      paramLabel = "SECONDS",
      description =
          "Measurement duration, from 0.1 to 60. In stall rows, the duration of the baseline."
              + " Default: 2 for most rows.")
  private @Nullable Double measurementSeconds;

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      description = "Adds an option to every measured JVM. May be repeated.")
  private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--reuse-jvms",
      description =
          "Uses one JVM per library for all repeats of a row. About twice as fast, but the reported"
              + " range excludes the variance between JVMs.")
  private boolean reuseJvms;

  /** Handled by the shell script. Declared here so that it is accepted and documented. */
  @Option(names = "--no-build", description = "Skips the Maven build and uses existing artifacts.")
  boolean skipBuild;

  @Option(
      names = "--from",
      split = ",",
      paramLabel = "FILE",
      description =
          "Prints saved results instead of measuring. A row in a later file replaces the same row"
              + " of an earlier file.")
  private List<Path> resultFiles = new ArrayList<>();

  @Option(names = "--chart", paramLabel = "FILE", description = "Writes an SVG chart to FILE.")
  private @Nullable Path chartFile;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help text.")
  boolean helpRequested;

  /** Throws {@link IllegalArgumentException} with the first invalid option and its value. */
  void validateValues() {
    checkArgument(
        repeatCount == null || repeatCount >= 1,
        "--repeats must be at least 1, but is " + repeatCount + ".");
    checkArgument(
        warmUpSeconds == null || (warmUpSeconds >= 0 && warmUpSeconds <= 45),
        "--warm-up must be from 0 to 45, but is " + warmUpSeconds + ".");
    checkArgument(
        measurementSeconds == null || (measurementSeconds >= 0.1 && measurementSeconds <= 60),
        "--seconds must be from 0.1 to 60, but is " + measurementSeconds + ".");
    List<String> validNames =
        Arrays.stream(Variant.values()).map(Variant::getLibraryName).distinct().toList();
    for (String name : libraryNames) {
      checkArgument(
          validNames.contains(name),
          "--libraries accepts %s, but contains \"%s\"."
              .formatted(String.join(", ", validNames), name));
    }
    for (String option : jvmOptions) {
      checkArgument(
          option.startsWith("-"), "--jvm must start with \"-\", but is \"" + option + "\".");
    }
    checkArgument(
        !selectRows().isEmpty(),
        "No selected row supports --libraries=" + String.join(",", libraryNames) + ".");
  }

  List<BenchmarkRow> selectRows() {
    String defaultGroup = resultFiles.isEmpty() ? RowCatalog.DEFAULT_GROUP : RowCatalog.ALL_GROUPS;
    List<String> selectedNames = rowNames.isEmpty() ? List.of(defaultGroup) : rowNames;
    return selectedNames.stream()
        .flatMap(name -> RowCatalog.findRows(name).stream())
        .distinct()
        .filter(row -> !selectVariants(row).isEmpty())
        .toList();
  }

  List<Variant> selectVariants(BenchmarkRow row) {
    return row.selectVariants(libraryNames);
  }

  int getRepeatCount(BenchmarkRow row) {
    return repeatCount != null ? repeatCount : row.timingProfile().getRepeatCount();
  }

  RunConfig createRunConfig(BenchmarkRow row) {
    TimingProfile defaults = row.timingProfile();
    TimingConfig timing =
        new TimingConfig(
            warmUpSeconds != null ? warmUpSeconds : defaults.getMaxWarmUpSeconds(),
            warmUpSeconds == null,
            measurementSeconds != null ? measurementSeconds : defaults.getMeasurementSeconds());
    return new RunConfig(timing, reuseJvms, jvmOptions);
  }

  List<Path> getResultFiles() {
    return resultFiles;
  }

  Optional<Path> getChartFile() {
    return Optional.ofNullable(chartFile);
  }

  private static void checkArgument(boolean condition, String errorMessage) {
    if (!condition) {
      throw new IllegalArgumentException(errorMessage);
    }
  }
}
