package dev.latchkey.bench.environment;

import dev.latchkey.bench.forked.MeasurementLoop;
import dev.latchkey.bench.forked.TrialConfig;
import dev.latchkey.bench.load.Sample;
import dev.latchkey.fixtures.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A child JVM that runs a {@link MeasurementLoop}, and is idle between measurements. */
final class ForkedJvm {
  private final ChildProcess process;
  private int requestCount;

  ForkedJvm(RunConfig runConfig, Class<?> mainClass, TrialConfig trialConfig) {
    List<String> arguments = new ArrayList<>(runConfig.buildJvmArguments());
    // A class data sharing (CDS) archive per variant shortens startup. It is omitted with --jvm,
    // because the JVM that writes the archive silently disables JFR recording.
    if (runConfig.extraJvmOptions().isEmpty()) {
      Path archive = Path.of(System.getProperty("java.io.tmpdir"), trialConfig.variant() + ".jsa");
      arguments.addAll(List.of("-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=" + archive));
      arguments.add("-Xlog:cds*=off");
    }
    // CDS requires a class path of JAR files.
    String classPath =
        System.getProperty("java.class.path")
            .replace("harness/target/classes", "harness/target/harness.jar");
    arguments.addAll(List.of("-cp", classPath, mainClass.getName(), trialConfig.formatJson()));
    process = ChildProcess.startJava(arguments, Map.of());
  }

  /** Throws with the JVM's complete output if it exits or times out before it replies. */
  Sample requestMeasurement() throws IOException {
    String request = "measurement " + ++requestCount + ".";
    int outputOffset = requestCount == 1 ? 0 : process.getOutput().length();
    try {
      process.writeLine(request);
      process.awaitOutput(request);
    } catch (IOException | IllegalStateException e) {
      process.close();
      throw e;
    }
    return Sample.parseOutput(process.getOutput().substring(outputOffset));
  }

  /** Waits for a normal exit, during which the JVM writes its JFR recordings and CDS archive. */
  void stopProcess() throws IOException, InterruptedException {
    try (process) {
      process.writeLine(MeasurementLoop.EXIT_REQUEST);
      process.awaitExit();
    }
  }
}
