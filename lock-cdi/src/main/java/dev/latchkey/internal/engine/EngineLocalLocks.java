package dev.latchkey.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.LocalLocks;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.NodeSnapshot;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Reads and revokes an engine's holders and waiters, on their stripes. Thread-safe. */
public final class EngineLocalLocks implements LocalLocks {
  private final LockEngine engine;

  public EngineLocalLocks(LockEngine engine) {
    this.engine = engine;
  }

  @Override
  public NodeSnapshot createSnapshot(Collection<String> keys) {
    NodeSnapshot snapshot =
        new NodeSnapshot(LockAdmin.getNodeName(), new HashMap<>(), new HashMap<>());
    keys.stream()
        .collect(Collectors.groupingBy(engine::getStripe, Collectors.toSet()))
        .forEach(
            (stripe, stripeKeys) ->
                CompletableFuture.runAsync(
                        () -> addToSnapshot(stripe, stripeKeys, snapshot), stripe)
                    .join());
    return snapshot;
  }

  @Override
  public void revokeHolder(String key, long attemptId, String revokedBy) {
    LockStripe stripe = engine.getStripe(key);
 stripe.execute(() -> stripe.getKeptKeys().removeEntry(attemptId));
 stripe.execute(
        () ->
            stripe
                .streamLeases()
                .filter(lease -> lease.getAttempt().id() == attemptId)
                .findAny()
                .ifPresent(lease -> lease.markRevoked(revokedBy)));
  }

  private static void addToSnapshot(LockStripe stripe, Set<String> keys, NodeSnapshot snapshot) {
    stripe
        .streamLeases()
        .filter(lease -> keys.contains(lease.getAttempt().key()))
        .forEach(lease -> snapshot.grants().put(lease.getAttempt().id(), lease.toSnapshot()));
    stripe
        .streamWaiters()
        .map(Waiter::getAttempt)
        .filter(attempt -> keys.contains(attempt.key()))
        .collect(Collectors.groupingBy(AcquireAttempt::key))
        .forEach(
            (key, attempts) ->
                snapshot.waiterGroups().put(key, groupWaiters(attempts, stripe.nowNanos())));
  }

  private static List<NodeSnapshot.WaiterGroup> groupWaiters(
      List<AcquireAttempt> attempts, long nowNanos) {
    record GroupId(String method, int maxHolders, boolean fair) {}
    return attempts.stream()
        .collect(
            Collectors.groupingBy(
                attempt ->
                    new GroupId(
                        attempt.options().origin(),
                        attempt.options().maxHolders(),
                        attempt.options().fair()),
                Collectors.summarizingLong(
                    attempt -> NANOSECONDS.toMillis(nowNanos - attempt.startNanos()))))
        .entrySet()
        .stream()
        .map(
            group ->
                new NodeSnapshot.WaiterGroup(
                    group.getKey().method,
                    group.getKey().maxHolders,
                    group.getKey().fair,
                    (int) group.getValue().getCount(),
                    group.getValue().getMax()))
        .toList();
  }
}
