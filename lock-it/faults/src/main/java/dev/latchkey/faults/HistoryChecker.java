package dev.latchkey.faults;

import dev.latchkey.faults.GrantHistory.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks a {@link GrantHistory} for violations of the safety guarantees. */
final class HistoryChecker {
  /** The properties that a grant can violate. */
  enum Violation {
    CONFLICTING_HOLDERS("grants while a conflicting handle was valid"),
    TOO_MANY_PERMITS("permits beyond the limit"),
    NON_INCREASING_TOKEN("non-increasing fencing tokens"),
    JOB_REPEATED("jobs repeated within holdAtLeast"),
    FENCED_UPDATE_LOST("lost updates with fencing"),
    /**
     * Reported, but not a failure: without fencing, a paused holder can write after its lease has
     * expired.
     */
    UNFENCED_UPDATE_LOST("lost updates without fencing");

    final String description;

    Violation(String description) {
      this.description = description;
    }
  }

  final Map<Violation, Long> violationCounts = new EnumMap<>(Violation.class);

  /** A description of the first violation of each type. */
  final Map<Violation, String> firstExamples = new EnumMap<>(Violation.class);

  private final GrantHistory history;
  private final OutageLog outageLog;

  HistoryChecker(GrantHistory history, OutageLog outageLog) {
    this.outageLog = outageLog;
    this.history = history;
    IntStream.rangeClosed(1, history.getGrantCount())
        .filter(grantId -> history.getField(grantId, Field.VALID_UNTIL_NANOS) != 0)
        .boxed()
        .sorted(
            Comparator.comparingLong(grantId -> history.getField(grantId, Field.VALID_FROM_NANOS)))
        .collect(Collectors.groupingBy(grantId -> history.getField(grantId, Field.KEY_INDEX)))
        .values()
        .forEach(
            grantIds -> {
              checkHolders(grantIds);
              checkTokens(grantIds);
              checkJobs(grantIds);
              checkUpdates(grantIds, Field.FENCED_WRITE, Violation.FENCED_UPDATE_LOST);
              checkUpdates(grantIds, Field.UNFENCED_WRITE, Violation.UNFENCED_UPDATE_LOST);
            });
  }

  long getViolationCount(Violation violation) {
    return violationCounts.getOrDefault(violation, 0L);
  }

  private void checkHolders(List<Integer> grantIds) {
    List<Integer> validGrantIds = new ArrayList<>();
    for (int grantId : grantIds) {
      validGrantIds.removeIf(
          otherGrantId ->
              history.getField(otherGrantId, Field.VALID_UNTIL_NANOS)
                  <= history.getField(grantId, Field.VALID_FROM_NANOS));
      if (history.getWorkload(grantId) != Workload.PERMIT) {
        validGrantIds.stream()
            .filter(
                otherGrantId ->
                    history.getWorkload(grantId).isExclusive()
                        || history.getWorkload(otherGrantId).isExclusive())
            .findAny()
            .ifPresent(
                otherGrantId ->
                    recordViolation(Violation.CONFLICTING_HOLDERS, grantId, otherGrantId));
      } else if (validGrantIds.size() >= Workload.PERMITS) {
        recordViolation(Violation.TOO_MANY_PERMITS, grantId, validGrantIds.getFirst());
      }
      validGrantIds.add(grantId);
    }
  }

  private void checkTokens(List<Integer> grantIds) {
    // Grant ID 0 is an empty record with token 0.
    int highestGrantId = 0;
    int highestExclusiveGrantId = 0;
    for (int grantId : grantIds) {
      boolean exclusive = history.getWorkload(grantId).isExclusive();
      int conflictingGrantId = exclusive ? highestGrantId : highestExclusiveGrantId;
      if (getToken(grantId) != 0 && getToken(grantId) <= getToken(conflictingGrantId)) {
        recordViolation(Violation.NON_INCREASING_TOKEN, grantId, conflictingGrantId);
      }
      highestGrantId = getToken(grantId) > getToken(highestGrantId) ? grantId : highestGrantId;
      highestExclusiveGrantId =
          exclusive && getToken(grantId) > getToken(highestExclusiveGrantId)
              ? grantId
              : highestExclusiveGrantId;
    }
  }

  /** A job's key must stay locked for its {@code holdAtLeast}, unless its worker had an outage. */
  private void checkJobs(List<Integer> grantIds) {
    // Redis measures the period, so it has the 1% drift allowance of a lease.
    long periodNanos = Workload.JOB_HOLD_AT_LEAST.toNanos() * 99 / 100;
    for (int i = 1; i < grantIds.size(); i++) {
      int jobGrantId = grantIds.get(i - 1);
      long requestNanos = history.getField(jobGrantId, Field.JOB_REQUEST_NANOS);
      long nextGrantNanos = history.getField(grantIds.get(i), Field.VALID_FROM_NANOS);
      int workerIndex = (int) history.getField(jobGrantId, Field.WORKER_INDEX);
      if (requestNanos != 0
          && nextGrantNanos - requestNanos < periodNanos
          && !outageLog.hasOutage(workerIndex, requestNanos, nextGrantNanos)) {
        recordViolation(Violation.JOB_REPEATED, grantIds.get(i), jobGrantId);
      }
    }
  }

  /** Each update increments the counter, so two writes of the same value are a lost update. */
  private void checkUpdates(List<Integer> grantIds, Field writeField, Violation violation) {
    Map<Long, Integer> grantIdByValue = new HashMap<>();
    for (int grantId : grantIds) {
      long value = history.getField(grantId, writeField);
      Integer otherGrantId = value == 0 ? null : grantIdByValue.put(value, grantId);
      if (otherGrantId != null) {
        recordViolation(violation, grantId, otherGrantId);
      }
    }
  }

  private void recordViolation(Violation violation, int grantId, int otherGrantId) {
    violationCounts.merge(violation, 1L, Long::sum);
    firstExamples.computeIfAbsent(
        violation,
        unused -> describeGrant(grantId) + ", conflicts with " + describeGrant(otherGrantId));
  }

  private String describeGrant(int grantId) {
    return "%s of %s by worker %d with fencing token %d, valid from %.3f s to %.3f s"
        .formatted(
            FaultTestOptions.formatEnumName(history.getWorkload(grantId)),
            Workload.formatKey((int) history.getField(grantId, Field.KEY_INDEX)),
            history.getField(grantId, Field.WORKER_INDEX),
            getToken(grantId),
            history.getField(grantId, Field.VALID_FROM_NANOS) / 1e9,
            history.getField(grantId, Field.VALID_UNTIL_NANOS) / 1e9);
  }

  private long getToken(int grantId) {
    return history.getField(grantId, Field.TOKEN);
  }
}
