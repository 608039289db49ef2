package dev.latchkey.bench.forked;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.latchkey.bench.load.Sample;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.Callable;

/**
 * The main loop of a forked JVM. For each request line on standard input, it takes one measurement,
 * prints the {@link Sample}, and then echoes the request line.
 */
public final class MeasurementLoop {
  /** The request line that makes the JVM exit. */
  public static final String EXIT_REQUEST = "exit";

  /** Sets up a benchmark, and returns the task that takes one measurement. */
  interface MeasurementFactory {
    Callable<Sample> createMeasurement(TrialConfig config) throws Exception;
  }

  private MeasurementLoop() {}

  /** Never returns: it exits the JVM, even if a library has non-daemon threads. */
  @SuppressWarnings("SystemExitOutsideMain") // This is the entire body of each main method.
  static void serveRequests(String configJson, MeasurementFactory factory) {
    int exitCode = 1;
    try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      Callable<Sample> measurement = factory.createMeasurement(TrialConfig.parseJson(configJson));
      for (String request = requests.readLine();
          request != null && !request.equals(EXIT_REQUEST);
          request = requests.readLine()) {
        System.out.println(measurement.call().formatLine() + "\n" + request);
      }
      exitCode = 0;
    } catch (Throwable e) {
      e.printStackTrace(System.out);
    } finally {
      // Runtime.halt would skip the shutdown hook that writes a JFR recording.
      System.exit(exitCode);
    }
  }
}
