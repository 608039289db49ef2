package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreException.Kind;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Combines the failures of individual servers into the failure of a quorum operation. */
final class QuorumFailures {
  private QuorumFailures() {}

  static StoreException combineFailures(
      List<StoreException> failures, int serverCount, int majority) {
    return new StoreException(
        selectKind(failures.stream().map(StoreException::getKind).toList(), serverCount, majority),
        "no majority of the "
            + serverCount
            + " servers agreed. "
            + failures.stream().map(StoreException::getReason).collect(Collectors.joining(" ")),
        new ServerFailures(failures));
  }

  private static Kind selectKind(List<Kind> kinds, int serverCount, int majority) {
    if (kinds.contains(Kind.INTERNAL_ERROR)) {
      // Collecting stops at a majority of failures, so the others alone did not prevent agreement.
      return Kind.INTERNAL_ERROR;
    } else if (Collections.frequency(kinds, Kind.MISCONFIGURED) >= majority) {
      return Kind.MISCONFIGURED;
    } else if (kinds.contains(Kind.UNKNOWN)) {
      return Kind.UNKNOWN;
 } else if (kinds.contains(Kind.RECOVERING)) {
 return Kind.RECOVERING;
 }
    return Collections.frequency(kinds, Kind.NOT_EXECUTED) == serverCount
        ? Kind.NOT_EXECUTED
        : Kind.UNCONFIRMED;
  }

  /** Has the first server's failure as its cause, and the others as suppressed exceptions. */
  private static final class ServerFailures extends Exception {
    ServerFailures(List<StoreException> failures) {
      super(
          "Failed servers: " + failures.size(),
          failures.isEmpty() ? null : failures.getFirst(),
          true,
          false);
      failures.stream().skip(1).forEach(this::addSuppressed);
    }
  }
}
