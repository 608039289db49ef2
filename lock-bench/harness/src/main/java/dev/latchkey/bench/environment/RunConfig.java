package dev.latchkey.bench.environment;

import dev.latchkey.bench.load.TimingConfig;
import java.util.List;
import java.util.stream.Stream;

/**
 * The settings with which a row is measured.
 *
 * @param reuseJvms whether each variant uses one JVM for all repeats of the row
 * @param extraJvmOptions the values of {@code --jvm}, passed to every measured JVM
 */
public record RunConfig(TimingConfig timing, boolean reuseJvms, List<String> extraJvmOptions) {
  // Measurements are short, so heap pages are touched at startup, and the C2 compiler gets the
  // second thread that it would have on four cores.
  private static final List<String> DEFAULT_JVM_OPTIONS =
      List.of("-Xms512m", "-XX:+AlwaysPreTouch", "-XX:CICompilerCount=3");

  /** Returns the options of a measured JVM, followed by {@code arguments}. */
  List<String> buildJvmArguments(String... arguments) {
    return Stream.of(DEFAULT_JVM_OPTIONS, extraJvmOptions, List.of(arguments))
        .flatMap(List::stream)
        .toList();
  }

  /** Ignores {@code --reuse-jvms}, for a benchmark that can measure only once per JVM. */
  public RunConfig withoutJvmReuse() {
    return new RunConfig(timing, false, extraJvmOptions);
  }
}
