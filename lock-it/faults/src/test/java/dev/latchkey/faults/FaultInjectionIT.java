package dev.latchkey.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.faults.HistoryChecker.Violation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultInjectionIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "single    | kill-worker,cut-link,drop-replies,clock-forward,join-alone-at-restart",
        "quorum    | freeze-server,repeated-loss,leave-at-loss",
        "sentinel2 | partition-primary,join-at-loss",
        "cluster   | kill-primary,migrate-slots,flush"
      })
  void passesShortFaultSchedule(String topology, String faultTypes) throws Exception {
    String faultCount = "" + faultTypes.split(",", -1).length;
    FaultTestOptions options =
        FaultTestOptions.parse(
            "--seed", "1", "--faults", faultCount, "--on", topology, "--types", faultTypes);

    TopologyRun run = FaultTestMain.runTopologies(options, System.out).getFirst();

    assertThat(run.hasPassed()).as(options.formatReplayCommand(run.topology)).isTrue();
    assertThat(run.grantCount).isGreaterThan(500);
  }

  @Test
  void reportsViolationsWithPerWorkerMemoryStore() throws Exception {
    FaultTestOptions options =
        FaultTestOptions.parse("--faults", "0", "--on", "single", "--lock", "broken");

    TopologyRun run = FaultTestMain.runTopologies(options, System.out).getFirst();

    assertThat(run.hasPassed()).isFalse();
    assertThat(run.checker.violationCounts)
        .containsKeys(
            Violation.CONFLICTING_HOLDERS,
            Violation.TOO_MANY_PERMITS,
            Violation.NON_INCREASING_TOKEN);
  }
}
