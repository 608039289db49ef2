package dev.latchkey.internal.redis.protocol;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A node's request to {@code registry.lua}.
 *
 * @param authorityMillis a server time no later than the authority check
 * @param confirmedUntilMillis the server time until which the node is confirmed; 0 if it is not
 * @param longestGraceMillis the longest restart grace that the node knows of
 * @param knowsUnregisteredNodes whether nodes that the registry lacks may hold locks
 * @param view the instance IDs in the node's view; needed only in its first heartbeat of an epoch
 */
public record Heartbeat(
    long reclaimedEpoch,
    long viewVersion,
    long authorityMillis,
    long confirmedUntilMillis,
    long sessionTtlMillis,
    long longestGraceMillis,
    boolean knowsUnregisteredNodes,
    boolean isLeaving,
    List<String> view) {
  /**
   * The registry's reply.
   *
   * @param isOnlyPrimary whether a primary that this one may have replaced can no longer grant
   * @param endedEarly whether every node has reclaimed in this epoch's recovery
   * @param view null if it has not changed, and during a recovery
   */
  public record Reply(
      boolean isRecovering,
      boolean isConfirmed,
      boolean isOnlyPrimary,
      boolean endedEarly,
      boolean hasUnregisteredNodes,
      long longestGraceMillis,
      long viewVersion,
      @Nullable List<String> view) {}

  static Optional<Reply> decodeReply(Object reply) {
    if (!(reply instanceof List<?> fields)) {
      return Optional.empty();
    }
    return Optional.of(
        new Reply(
            (Long) fields.get(0) == 1,
            (Long) fields.get(1) == 1,
            (Long) fields.get(2) == 1,
            (Long) fields.get(3) == 1,
            (Long) fields.get(4) == 1,
            (Long) fields.get(5),
            (Long) fields.get(6),
            fields.size() > 7
                ? ((List<?>) fields.get(7)).stream().map(String.class::cast).toList()
                : null));
  }

  String encodeArgument() {
    StringJoiner argument =
        new StringJoiner(" ")
            .add(Long.toString(reclaimedEpoch))
            .add(Long.toString(viewVersion))
            .add(Long.toString(authorityMillis))
            .add(Long.toString(confirmedUntilMillis))
            .add(Long.toString(sessionTtlMillis))
            .add(Long.toString(longestGraceMillis))
            .add(knowsUnregisteredNodes ? "1" : "0")
            .add(isLeaving ? "1" : "0");
    view.forEach(argument::add);
    return argument.toString();
  }
}
