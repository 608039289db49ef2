package dev.latchkey.internal.admin;

import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.NodeSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON representation of one lock. The lists may be truncated; the counts are not.
 *
 * @param mode exclusive, shared, semaphore, foreign, or none if it has only waiters
 * @param permits null unless the lock is a semaphore
 */
public record LockState(
    String key,
    String mode,
    @Nullable Integer permits,
    int holderCount,
    List<Holder> holders,
    int waiterCount,
    List<Waiter> waiters) {

  /**
   * One holder.
   *
   * @param token the fencing token as a string, since JavaScript would round the number
   * @param responding whether the holder's node replied to this query; null if it was not queried
   */
  public record Holder(
      String node,
      String method,
      @Nullable String since,
      @Nullable Long ageMillis,
      @Nullable Long expiresInMillis,
      @Nullable String token,
      String state,
      @Nullable Boolean responding) {}

  /** The {@code count} waiters of one method on one node. The times are those of the oldest. */
  public record Waiter(
      String node,
      String method,
      String mode,
      boolean fair,
      int count,
      String since,
      long ageMillis) {}

  /**
   * Combines the store's snapshot of a lock with the nodes' replies.
   *
   * @param nodeReplies by instance ID; null if no node could be queried
   */
  static LockState of(
      LockSnapshot lock, @Nullable Map<String, NodeSnapshot> nodeReplies, int maxWaiters) {
    List<Waiter> waiters = listWaiters(lock, nodeReplies == null ? Map.of() : nodeReplies);
    String mode =
        lock.holders().isEmpty()
            ? "none"
            : lock.holders().getFirst().state() == LockSnapshot.State.FOREIGN
                ? "foreign"
                : getModeLabel(lock.maxHolders());
    return new LockState(
        lock.key(),
        mode,
        lock.maxHolders() > 1 ? lock.maxHolders() : null,
        lock.holderCount(),
        lock.holders().stream()
            .sorted(Comparator.comparing(LockSnapshot.Holder::since))
            .map(holder -> toHolder(holder, nodeReplies))
            .toList(),
        Math.max(lock.waiterCount(), waiters.stream().mapToInt(Waiter::count).sum()),
        waiters.stream()
            .sorted(Comparator.comparingLong(Waiter::ageMillis).reversed())
            .limit(maxWaiters)
            .toList());
  }

  private static Holder toHolder(
      LockSnapshot.Holder holder, @Nullable Map<String, NodeSnapshot> nodeReplies) {
    String state = holder.state().getLabel();
    Long expiresInMillis = holder.expiresInMillis() < 0 ? null : holder.expiresInMillis();
    if (holder.state() == LockSnapshot.State.FOREIGN) {
      return new Holder("another library", "", null, null, expiresInMillis, null, state, null);
    }
    NodeSnapshot reply = nodeReplies == null ? null : nodeReplies.get(holder.instanceId());
    NodeSnapshot.Grant grant = reply == null ? null : reply.grants().get(holder.attemptId());
    return new Holder(
        holder.node(),
        grant == null ? holder.method() : grant.method(),
        holder.since().truncatedTo(ChronoUnit.MILLIS).toString(),
        holder.ageMillis(),
        expiresInMillis,
        Long.toString(grant == null ? Collections.max(holder.tokens()) : grant.token()),
        state,
        (nodeReplies == null || holder.state() == LockSnapshot.State.KEPT) ? null : reply != null);
  }

  private static List<Waiter> listWaiters(
      LockSnapshot lock, Map<String, NodeSnapshot> nodeReplies) {
    List<Waiter> waiters = new ArrayList<>();
    for (String instanceId : lock.getInstanceIds()) {
      NodeSnapshot reply = nodeReplies.get(instanceId);
      if (reply != null) {
        for (NodeSnapshot.WaiterGroup group :
            reply.waiterGroups().getOrDefault(lock.key(), List.of())) {
          waiters.add(toWaiter(reply.node(), group));
        }
      }
    }
    for (LockSnapshot.Waiter queueEntry : lock.waiters()) {
      if (!nodeReplies.containsKey(queueEntry.instanceId())) {
        waiters.add(
            toWaiter(
                "a node that did not answer",
                new NodeSnapshot.WaiterGroup(
                    "", queueEntry.maxHolders(), queueEntry.fair(), 1, queueEntry.ageMillis())));
      }
    }
    return waiters;
  }

  private static Waiter toWaiter(String node, NodeSnapshot.WaiterGroup group) {
    String since =
        Instant.now().minusMillis(group.ageMillis()).truncatedTo(ChronoUnit.MILLIS).toString();
    return new Waiter(
        node,
        group.method(),
        getModeLabel(group.maxHolders()),
        group.fair(),
        group.count(),
        since,
        group.ageMillis());
  }

  private static String getModeLabel(int maxHolders) {
    return switch (maxHolders) {
      case LockOptions.UNLIMITED -> "shared";
      case 1 -> "exclusive";
      default -> "semaphore";
    };
  }
}
