package dev.latchkey.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.latchkey.internal.store.InvalidCursorException;
import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.LockSnapshot;
import dev.latchkey.internal.store.NodeSnapshot;
import dev.latchkey.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists, reads and revokes one manager's locks, using the store and the nodes' replies. */
public final class LockQueryService {
  // The maximum number of holders, and of waiters, that are returned for each lock.
  private static final int MAX_ENTRIES_IN_LISTING = 20;
  private static final int MAX_ENTRIES_IN_DETAIL = 1_000;

  /**
   * One page of locks. The component names are JSON field names.
   *
   * @param next the cursor of the next page; null on the last page
   */
  public record Listing(List<LockState> locks, @Nullable String next) {}

  private final LockAdmin admin;

  /** Creates a service for the locks of {@code admin}'s manager. */
  public LockQueryService(LockAdmin admin) {
    this.admin = admin;
  }

  /**
   * Returns up to {@code limit} of the locks whose keys start with {@code prefix}.
   *
   * @param cursor the previous page's {@link Listing#next}; null for the first page
   * @throws InvalidCursorException if {@code cursor} is malformed or belongs to another listing
   */
  public Listing listLocks(String prefix, int limit, @Nullable String cursor)
      throws StoreException {
    LockAdmin.Page page =
        admin.listLocks(
            prefix, limit, cursor == null ? null : decodeCursor(cursor), MAX_ENTRIES_IN_LISTING);
    return new Listing(
        toLockStates(page.locks(), MAX_ENTRIES_IN_LISTING),
        page.nextCursor() == null
            ? null
            : Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(page.nextCursor().getBytes(UTF_8)));
  }

  /** Returns the lock for {@code key}, or empty if it has no holder and no waiter. */
  public Optional<LockState> findLock(String key) throws StoreException {
    return admin
        .findLock(key, MAX_ENTRIES_IN_DETAIL)
        .map(lock -> toLockStates(List.of(lock), MAX_ENTRIES_IN_DETAIL).getFirst());
  }

  /**
   * Revokes the holder that has the fencing token {@code token}. {@link LockAdmin#revokeHolder}
   * describes the other parameters.
   *
   * @return the revoked holder; empty if no holder has that token
   */
  public Optional<LockSnapshot.Holder> revokeHolder(
      String key, long token, boolean immediately, String revokedBy) throws StoreException {
    // An attempt ID is never reused, so the revocation cannot affect a holder that acquires the key
    // after this read.
    List<LockSnapshot.Holder> holders =
        admin.findLock(key, Integer.MAX_VALUE).map(LockSnapshot::holders).orElse(List.of());
    Optional<LockSnapshot.Holder> holder =
        holders.stream()
            .filter(candidate -> candidate.hasToken(token))
            .findAny()
            .or(() -> queryNodesForHolder(key, token, holders));
    return holder.isPresent() && admin.revokeHolder(key, holder.get(), immediately, revokedBy)
        ? holder
        : Optional.empty();
  }

  private static String decodeCursor(String cursor) {
    try {
      return new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new InvalidCursorException(e);
    }
  }

  /** In a quorum, the only server that stored the holder's effective token may be unreachable. */
  private Optional<LockSnapshot.Holder> queryNodesForHolder(
      String key, long token, List<LockSnapshot.Holder> holders) {
    Map<String, List<String>> keysByInstanceId = new HashMap<>();
    holders.stream()
        .filter(
            holder ->
                holder.state() == LockSnapshot.State.HELD
                    || holder.state() == LockSnapshot.State.REVOKED)
        .forEach(holder -> keysByInstanceId.put(holder.instanceId(), List.of(key)));
    Map<String, NodeSnapshot> nodeReplies = admin.queryNodes(keysByInstanceId).orElse(Map.of());
    return holders.stream()
        .filter(
            holder ->
                Optional.ofNullable(nodeReplies.get(holder.instanceId()))
                    .map(reply -> reply.grants().get(holder.attemptId()))
                    .filter(grant -> grant.token() == LockSnapshot.toGrantToken(token))
                    .isPresent())
        .findAny();
  }

  private List<LockState> toLockStates(List<LockSnapshot> locks, int maxWaiters) {
    Map<String, List<String>> keysByInstanceId = new HashMap<>();
    for (LockSnapshot lock : locks) {
      for (String instanceId : lock.getInstanceIds()) {
        keysByInstanceId.computeIfAbsent(instanceId, unused -> new ArrayList<>()).add(lock.key());
      }
    }
    Map<String, NodeSnapshot> nodeReplies =
        keysByInstanceId.isEmpty() ? null : admin.queryNodes(keysByInstanceId).orElse(null);
    return locks.stream().map(lock -> LockState.of(lock, nodeReplies, maxWaiters)).toList();
  }
}
