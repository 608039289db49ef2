package dev.latchkey.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * A worker JVM. It runs one {@link WorkerNode} at a time, as the commands on standard input direct.
 */
public final class Worker {
  /** A line of standard input. */
  enum Command {
    /** Opens a new lock client, and starts the workloads without waiting for a connection. */
    JOIN,
    /** Closes the lock client. */
    LEAVE,
    /**
     * Stops the workloads, and prints any leaked engine objects. The client stays open, because
     * closing it would remove leaked keys from Redis.
     */
    STOP
  }

  static final int WORKER_COUNT = 3;
  static final String ACQUIRE_FAILED_PREFIX = "Acquire failed at ";
  static final String CRASHED_PREFIX = "Worker crashed: ";
  static final String LEAKED_OBJECTS_PREFIX = "engine objects leaked: ";

  private static final Pattern ENGINE_OBJECT_ROW_PATTERN =
      Pattern.compile(
          "(\\d+) +\\d+"
              + " +dev\\.latchkey\\.internal\\.[\\w.]+\\.(MultiKeyAcquisition|AcquireAttempt|Waiter|HeldLock|Lease|WaitQueue|PollingWindow|ScriptOperation|ReleaseTask)\\s");

  private final GrantHistory history;
  private final int workerIndex;
  private final LockUnderTest lockUnderTest;
  private final Duration lease;
  private final Map<String, String> settings;
  private @Nullable WorkerNode node;

  private Worker(String[] arguments) throws IOException {
    history = new GrantHistory(Path.of(arguments[0]));
    workerIndex = Integer.parseInt(arguments[1]);
    lockUnderTest = LockUnderTest.valueOf(arguments[2]);
    lease = Duration.parse(arguments[3]);
    settings =
        Arrays.stream(arguments)
            .skip(4)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }

  /**
   * The arguments are the history file, the worker index, the {@link LockUnderTest}, the base
   * lease, and then {@code name=value} settings.
   */
  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> System.out.println(CRASHED_PREFIX + e));
    Worker worker = new Worker(arguments);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int commandCount = 0;
    // End of input also stops a worker whose parent process was killed.
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      worker.executeCommand(Command.valueOf(line));
      System.out.println(formatCompletionMessage(++commandCount));
    }
    System.exit(0);
  }

  /** Returns the line that a worker prints when it has executed {@code commandCount} commands. */
  static String formatCompletionMessage(int commandCount) {
    return "Completed command " + commandCount + ".";
  }

  private void executeCommand(Command command) throws InterruptedException, JMException {
    switch (command) {
      case JOIN -> {
        node =
            new WorkerNode(history, workerIndex, lockUnderTest.openClient(settings, lease), lease);
        node.startWorkloads(
            lockUnderTest.getWorkloads("quorum".equals(settings.get("lock.redis.mode"))));
      }
      case LEAVE -> {
        requireNonNull(node).closeClient();
        node = null;
      }
      case STOP -> {
        requireNonNull(node).stopWorkloads();
        long deadlineNanos = System.nanoTime() + lease.plusSeconds(10).toNanos();
        // One empty sample suffices: a later one could contain a heartbeat in flight.
        Map<String, Long> leakedObjects = countEngineObjects();
        while (!leakedObjects.isEmpty() && System.nanoTime() < deadlineNanos) {
          Thread.sleep(500);
          leakedObjects = countEngineObjects();
        }
        if (!leakedObjects.isEmpty()) {
          System.out.println(LEAKED_OBJECTS_PREFIX + leakedObjects);
        }
      }
    }
  }

  /** Returns the number of live instances by class name. */
  private static Map<String, Long> countEngineObjects() throws JMException {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    return ENGINE_OBJECT_ROW_PATTERN
        .matcher((String) histogram)
        .results()
        .collect(
            Collectors.toMap(row -> row.group(2), row -> Long.parseLong(row.group(1)), Long::sum));
  }
}
