package dev.latchkey.bench.availability;

import dev.latchkey.fixtures.RedisDeployment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The entry point of {@code scripts/bench availability}. The exit code is 1 if a trial cannot be
 * completed and 2 for invalid arguments. The measured values do not affect it.
 */
@Command(
    name = "scripts/bench availability",
    sortOptions = false,
    description =
        "Measures Latchkey and Redisson's RLock during restarts and failovers. docs/performance.md"
            + " describes the method.")
public final class AvailabilityMain implements Callable<Integer> {
  @Parameters(
      paramLabel = "EVENT",
      description = "Events to run: ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Event> selectedEvents = new ArrayList<>();

  @Option(names = "--repeats", paramLabel = "N", description = "Trials per event. Default: 1.")
  private int repeatCount = 1;

  /** Handled by the shell script. Declared here so that it is accepted and documented. */
  @Option(names = "--no-build", description = "Skips the Maven build and uses existing artifacts.")
  boolean skipBuild;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help text.")
  boolean helpRequested;

  private final Map<Event, List<Trial>> trialsByEvent = new EnumMap<>(Event.class);
  private boolean trialFailed;

  private AvailabilityMain() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new AvailabilityMain()).execute(arguments));
  }

  @Override
  public Integer call() {
    if (repeatCount < 1) {
      System.err.println("--repeats must be at least 1, but is " + repeatCount + ".");
      return 2;
    }
    Set<Event> events =
        selectedEvents.isEmpty() ? EnumSet.allOf(Event.class) : EnumSet.copyOf(selectedEvents);
    for (int repeat = 0; repeat < repeatCount; repeat++) {
      startDeployments(events).forEach(this::runTrial);
    }
    System.out.printf(
        "Java %s on %d %s cores. Repeats: %d.%n%n%s%n",
        Runtime.version().feature(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        repeatCount,
        AvailabilityTable.HEADER);
    trialsByEvent.forEach(
        (event, trials) -> System.out.println(AvailabilityTable.formatRow(event, trials)));
    return trialFailed ? 1 : 0;
  }

  /** Starts the servers of all events concurrently, since they take seconds to converge. */
  private static Map<Event, Future<RedisDeployment>> startDeployments(Set<Event> events) {
    Map<Event, Future<RedisDeployment>> deployments = new EnumMap<>(Event.class);
    try (ExecutorService executor = Executors.newCachedThreadPool()) {
      events.forEach(event -> deployments.put(event, executor.submit(event::startDeployment)));
    }
    return deployments;
  }

  private void runTrial(Event event, Future<RedisDeployment> deployment) {
    System.err.println("Running " + event + " ...");
    try (RedisDeployment redis = deployment.get()) {
      Trial trial = Trial.measureEvent(event, redis);
      trialsByEvent.computeIfAbsent(event, unused -> new ArrayList<>()).add(trial);
      System.err.println("  " + AvailabilityTable.formatRow(event, List.of(trial)));
    } catch (Exception e) {
      // One failed trial must not abort a long run.
      trialFailed = true;
      e.printStackTrace(System.err);
    }
  }
}
