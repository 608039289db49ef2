package dev.latchkey.internal.store;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A store's state for one key. The lists may be truncated; the counts are not.
 *
 * @param maxHolders as in {@link LockOptions}; meaningful only if the key has holders
 */
public record LockSnapshot(
    String key,
    int maxHolders,
    int holderCount,
    List<Holder> holders,
    int waiterCount,
    List<Waiter> waiters) {

  /** Returns the instance IDs of the managers in {@link #holders} and {@link #waiters}. */
  public Set<String> getInstanceIds() {
    return Stream.concat(
            holders.stream()
                .filter(holder -> holder.state != State.FOREIGN)
                .map(Holder::instanceId),
            waiters.stream().map(Waiter::instanceId))
        .collect(Collectors.toSet());
  }

  /** Returns {@code token} without its hand-off count, which is the token that the store issued. */
  public static long toGrantToken(long token) {
    return token >> AcquireReply.HAND_OFF_BITS << AcquireReply.HAND_OFF_BITS;
  }

  /** The state of a holder's entry. */
  public enum State {
    /** The holder is running. */
    HELD("held"),
    /** The holder has finished, and {@code holdAtLeast} keeps the key taken. */
    KEPT("kept"),
    /** The entry cannot be renewed. The holder may not have been notified yet. */
    REVOKED("revoked"),
    /** Another library's lock. At most its expiry time is known. */
    FOREIGN("foreign");

    private final String label;

    State(String label) {
      this.label = label;
    }

    /** Returns the external name, used in JSON and as a holder's suffix in Redis. */
    public String getLabel() {
      return label;
    }
  }

  /**
   * One grant, including its local hand-offs.
   *
   * @param name the holder's name in the store
   * @param instanceId identifies the holder's manager
   * @param expiresInMillis negative if it has no expiry
   * @param tokens the grant's token; for a quorum, one for each server
   */
  public record Holder(
      State state,
      String name,
      String instanceId,
      long attemptId,
      String node,
      String method,
      Instant since,
      long ageMillis,
      long expiresInMillis,
      List<Long> tokens) {

    /** Returns whether {@code token} belongs to this grant or to one of its hand-offs. */
    public boolean hasToken(long token) {
      return tokens.contains(toGrantToken(token));
    }
  }

  /** One entry in the store's queue. More waiters may be queued behind it on its node. */
  public record Waiter(String instanceId, int maxHolders, boolean fair, long ageMillis) {}
}
