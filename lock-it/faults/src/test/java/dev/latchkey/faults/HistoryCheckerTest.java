package dev.latchkey.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.latchkey.faults.GrantHistory.Field;
import dev.latchkey.faults.HistoryChecker.Violation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCheckerTest {
  private final GrantHistory history;
  private final OutageLog outageLog = new OutageLog();

  HistoryCheckerTest(@TempDir Path directory) throws IOException {
    history = new GrantHistory(directory.resolve("history"));
  }

  private int addGrant(Workload workload, long token, long validFromNanos, long validUntilNanos) {
    int grantId = history.addGrant(0, workload, 0, token, validFromNanos);
    history.setField(grantId, Field.VALID_UNTIL_NANOS, validUntilNanos);
    return grantId;
  }

  private Map<Violation, Long> findViolations() {
    return new HistoryChecker(history, outageLog).violationCounts;
  }

  @Test
  void allowsOverlappingReadersAndReportsReaderOverlappingWriter() {
    addGrant(Workload.READ, 2, 10, 30);
    addGrant(Workload.READ, 2, 20, 40);
    addGrant(Workload.WRITE, 3, 40, 60);
    assertThat(findViolations()).isEmpty();

    addGrant(Workload.READ, 4, 59, 70);

    assertThat(findViolations()).containsOnly(entry(Violation.CONFLICTING_HOLDERS, 1L));
  }

  @Test
  void reportsMoreHoldersThanPermits() {
    IntStream.range(0, Workload.PERMITS).forEach(i -> addGrant(Workload.PERMIT, 1, 10, 30));
    assertThat(findViolations()).isEmpty();

    addGrant(Workload.PERMIT, 1, 20, 40);

    assertThat(findViolations()).containsOnly(entry(Violation.TOO_MANY_PERMITS, 1L));
  }

  @Test
  void reportsRepeatedFencingToken() {
    addGrant(Workload.READ, 5, 10, 20);
    addGrant(Workload.WRITE, 5, 30, 40);

    assertThat(findViolations()).containsOnly(entry(Violation.NON_INCREASING_TOKEN, 1L));
  }

  @Test
  void reportsJobRepeatedWithinHoldAtLeastUnlessItsWorkerHadAnOutage() {
    long periodNanos = Workload.JOB_HOLD_AT_LEAST.toNanos();
    history.setField(addGrant(Workload.JOB, 1, 10, 20), Field.JOB_REQUEST_NANOS, 5);
    history.setField(
        addGrant(Workload.JOB, 2, periodNanos + 10, periodNanos + 20),
        Field.JOB_REQUEST_NANOS,
        periodNanos);
    assertThat(findViolations()).isEmpty();

    addGrant(Workload.JOB, 3, periodNanos + 50, periodNanos + 60);
    outageLog.addOutage(0, 30, 40);
    outageLog.addOutage(1, periodNanos + 30, periodNanos + 40);
    assertThat(findViolations()).containsOnly(entry(Violation.JOB_REPEATED, 1L));

    outageLog.addOutage(0, periodNanos + 30, periodNanos + 40);
    assertThat(findViolations()).isEmpty();
  }

  @Test
  void fencedCounterRejectsStaleTokenAndAcceptsEqualToken() {
    int staleGrantId = addGrant(Workload.CONTENDED, 1, 10, 20);
    int nextGrantId = addGrant(Workload.CONTENDED, 2, 30, 40);
    int sameTokenGrantId = addGrant(Workload.CONTENDED, 2, 50, 60);
    assertThat(List.of(staleGrantId, nextGrantId, sameTokenGrantId))
        .allMatch(grantId -> history.tryFencedRead(grantId));

    assertThat(history.tryFencedWrite(staleGrantId)).isFalse();
    for (int grantId : List.of(nextGrantId, sameTokenGrantId)) {
      assertThat(history.tryFencedWrite(grantId)).isTrue();
      history.setField(
          grantId, Field.FENCED_WRITE, history.getField(grantId, Field.FENCED_READ) + 1);
    }

    assertThat(findViolations()).containsEntry(Violation.FENCED_UPDATE_LOST, 1L);
  }
}
