package dev.latchkey.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Creates the seeded sequence of faults for a topology. All random choices are made in advance, so
 * that a seed gives every {@link LockUnderTest} the same schedule.
 */
final class FaultSchedule {
  /** The number of consecutive steps for which {@code INFO} is either allowed or denied. */
  private static final int STEPS_PER_ACL_CHANGE = 4;

  /** The data losses that need no healthy replica, and so can follow another one. */
  private static final List<FaultType> REPEATABLE_LOSSES =
      List.of(
          FaultType.RESTART_EMPTY,
          FaultType.RESTART_FROM_SNAPSHOT,
          FaultType.FLUSH,
          FaultType.CLOCK_FORWARD);

  private static final List<FaultType> FAILOVERS =
      List.of(FaultType.KILL_PRIMARY, FaultType.SWITCH_OVER);

  /**
   * One entry of a schedule.
   *
   * @param keyIndex selects the target server: the one that stores this key
   * @param useFirstAlternative selects requests rather than replies in a link fault, the first
   *     rather than the last target in a slot migration, and whether a node joins, leaves or is
   *     killed before rather than after a data loss
   * @param pauseAnotherWorker whether another worker is paused during the fault
   * @param denyInfo whether the servers deny {@code INFO} to the workers
   * @param losses the data losses of a compound fault, in order; otherwise empty
   * @param interval the time between the events of a compound fault
   */
  record Step(
      FaultType fault,
      int workerIndex,
      int keyIndex,
      Duration duration,
      boolean useFirstAlternative,
      boolean pauseAnotherWorker,
      boolean denyInfo,
      List<FaultType> losses,
      Duration interval) {

    /** Returns the fault and its circumstances, for the log. */
    String formatDescription() {
      return FaultTestOptions.formatEnumName(fault)
          + (losses.isEmpty()
              ? ""
              : " " + losses.stream().map(FaultTestOptions::formatEnumName).toList())
          + (pauseAnotherWorker ? ", a worker paused" : "")
          + (denyInfo ? ", INFO denied" : "");
    }
  }

  private FaultSchedule() {}

  /** Returns repeated random permutations of the selected faults that apply to {@code topology}. */
  static List<Step> createSteps(FaultTestOptions options, Topology topology) {
    Random random = new Random(options.seed() * 31 + topology.name().hashCode());
    List<FaultType> faults = new ArrayList<>(options.faultTypes());
    faults.removeIf(fault -> !fault.appliesTo(topology));
    List<Step> steps = new ArrayList<>();
    boolean denyInfo = false;
    while (!faults.isEmpty() && steps.size() < options.faultCount()) {
      if (steps.size() % faults.size() == 0) {
        Collections.shuffle(faults, random);
      }
      if (steps.size() % STEPS_PER_ACL_CHANGE == 0) {
        denyInfo = random.nextInt(4) == 0;
      }
      FaultType fault = faults.get(steps.size() % faults.size());
      steps.add(
          new Step(
              fault,
              random.nextInt(Worker.WORKER_COUNT),
              random.nextInt(Workload.CONTENDED_KEY_COUNT),
              // 10% to 174% of the lease, so that some faults outlast it.
              options.getLease().multipliedBy(random.nextInt(10, 175)).dividedBy(100),
              random.nextBoolean(),
              random.nextInt(3) == 0 && fault.allowsPausedWorker(),
              denyInfo,
              chooseLosses(fault, topology, random),
              // Half are near-simultaneous, and the others span the minimum recovery of 1.25 s.
              Duration.ofMillis(random.nextInt(random.nextBoolean() ? 100 : 1_500))));
    }
    return steps;
  }

  private static List<FaultType> chooseLosses(FaultType fault, Topology topology, Random random) {
    int lossCount =
        switch (fault) {
          case JOIN_AT_LOSS, LEAVE_AT_LOSS, KILL_AT_LOSS -> 1;
          case REPEATED_LOSS -> random.nextInt(2, 4);
          default -> 0;
        };
    List<FaultType> losses = new ArrayList<>();
    while (losses.size() < lossCount) {
      List<FaultType> candidates =
          Stream.concat(
                  REPEATABLE_LOSSES.stream(),
                  losses.isEmpty() ? FAILOVERS.stream() : Stream.empty())
              .filter(loss -> loss.appliesTo(topology))
              .toList();
      losses.add(candidates.get(random.nextInt(candidates.size())));
    }
    return losses;
  }
}
