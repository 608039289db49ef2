package dev.latchkey.faults;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * The command-line options of {@code scripts/faults}.
 *
 * @param faultCount the number of faults to inject per topology
 * @param minGrantCount the number of grants per topology over which the faults are spread
 * @param parallelism the number of topologies that run concurrently
 * @param useDefaults whether the workers use the default lease, restart grace and command timeout
 */
record FaultTestOptions(
    long seed,
    int faultCount,
    int minGrantCount,
    List<Topology> topologies,
    List<FaultType> faultTypes,
    LockUnderTest lockUnderTest,
    int parallelism,
    boolean useDefaults) {
  static final String USAGE =
      """
      Usage: scripts/faults [--seed N] [--faults N] [--grants N] [--on TOPOLOGY,...]
                            [--types FAULT,...] [--lock NAME] [--parallel N] [--defaults]
        --seed      random seed of the fault schedule (default: random)
        --faults    number of faults per topology (default: 12)
        --grants    minimum number of grants per topology, spread between the faults (default: 0)
        --on        single, quorum, sentinel, sentinel2 (two replicas), cluster (default: all)
        --types     fault types, such as flush,join-at-loss (default: all)
        --lock      latchkey, unsafe, broken, rlock or rfencedlock (default: latchkey)
        --parallel  number of topologies that run concurrently (default: 1)
        --defaults  use the default settings instead of leases of 1s to 4s, a restart grace of 3s
                    and a command timeout of 500ms\
      """;

  /**
   * Parses the command line.
   *
   * @throws IllegalArgumentException if an argument is invalid
   */
  static FaultTestOptions parse(String... arguments) {
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);
    int faultCount = 12;
    int minGrantCount = 0;
    List<Topology> topologies = List.of(Topology.values());
    LockUnderTest lockUnderTest = LockUnderTest.LATCHKEY;
    List<FaultType> faultTypes = List.of(FaultType.values());
    int parallelism = 1;
    boolean useDefaults = false;
    Deque<String> remainingArguments = new ArrayDeque<>();
    Arrays.stream(arguments)
        .flatMap(argument -> Arrays.stream(argument.split("=", 2)))
        .forEach(remainingArguments::add);
    while (!remainingArguments.isEmpty()) {
      String optionName = remainingArguments.remove();
      switch (optionName) {
        case "--seed" -> seed = parseIntegerValue(optionName, remainingArguments);
        case "--faults" -> faultCount = parseIntegerValue(optionName, remainingArguments);
        case "--grants" -> minGrantCount = parseIntegerValue(optionName, remainingArguments);
        case "--on" -> topologies = parseChoices(optionName, Topology.values(), remainingArguments);
        case "--types" ->
            faultTypes = parseChoices(optionName, FaultType.values(), remainingArguments);
        case "--parallel" -> parallelism = parseIntegerValue(optionName, remainingArguments);
        case "--lock" ->
            lockUnderTest =
                parseChoice(
                    optionName, LockUnderTest.values(), takeValue(optionName, remainingArguments));
        case "--defaults" -> useDefaults = true;
        default -> throw new IllegalArgumentException("Unknown option " + optionName + ".");
      }
    }
    if (parallelism == 0) {
      throw new IllegalArgumentException("--parallel must be at least 1, but is 0.");
    }
    return new FaultTestOptions(
        seed,
        faultCount,
        minGrantCount,
        topologies,
        faultTypes,
        lockUnderTest,
        parallelism,
        useDefaults);
  }

  static String formatEnumName(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the base lease, which scales the durations of faults and holds. */
  Duration getLease() {
    return ofSeconds(useDefaults ? 15 : 2);
  }

  /** Returns a worker's {@code lock.lease}: 4 s, which exceeds the restart grace, 2 s or 1 s. */
  Duration getWorkerLease(int workerIndex) {
    return useDefaults ? getLease() : ofSeconds(4 >> workerIndex);
  }

  /** Returns the restart grace, which is long enough for a recovery to end early. */
  Duration getRestartGrace() {
    return ofSeconds(useDefaults ? 15 : 3);
  }

  /** Returns the command that repeats the schedule of {@code topology}. */
  String formatReplayCommand(Topology topology) {
    return "scripts/faults --seed %d --faults %d --grants %d --on %s --lock %s%s%s"
        .formatted(
            seed,
            faultCount,
            minGrantCount,
            formatEnumName(topology),
            formatEnumName(lockUnderTest),
            faultTypes.equals(List.of(FaultType.values()))
                ? ""
                : faultTypes.stream()
                    .map(FaultTestOptions::formatEnumName)
                    .collect(Collectors.joining(",", " --types ", "")),
            useDefaults ? " --defaults" : "");
  }

  private static String takeValue(String optionName, Deque<String> remainingArguments) {
    if (remainingArguments.isEmpty()) {
      throw new IllegalArgumentException(optionName + " requires a value.");
    }
    return remainingArguments.remove();
  }

  private static int parseIntegerValue(String optionName, Deque<String> remainingArguments) {
    String text = takeValue(optionName, remainingArguments);
    if (!text.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(
          optionName + " must be an integer from 0 to 999999999, but is " + text + ".");
    }
    return Integer.parseInt(text);
  }

  private static <T extends Enum<T>> List<T> parseChoices(
      String optionName, T[] choices, Deque<String> remainingArguments) {
    return Arrays.stream(takeValue(optionName, remainingArguments).split(",", -1))
        .map(text -> parseChoice(optionName, choices, text))
        .toList();
  }

  private static <T extends Enum<T>> T parseChoice(String optionName, T[] choices, String text) {
    return Arrays.stream(choices)
        .filter(constant -> formatEnumName(constant).equalsIgnoreCase(text.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    optionName
                        + " must be one of "
                        + Arrays.stream(choices).map(FaultTestOptions::formatEnumName).toList()
                        + ", but is "
                        + text
                        + "."));
  }
}
