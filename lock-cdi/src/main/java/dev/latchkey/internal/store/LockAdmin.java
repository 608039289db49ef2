package dev.latchkey.internal.store;

import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An operator's access to the locks of all nodes. Unlike those of {@link LockStore}, these methods
 * block, each for about the store's timeout at most.
 */
public interface LockAdmin {
  /** The message of the exception for a cursor that {@link #listLocks} did not return. */
  String MALFORMED_CURSOR_MESSAGE =
      "cursor is malformed or belongs to another listing. Repeat the request without cursor.";

  /**
   * One page of a listing, in no particular order. A lock that exists from the first page to the
   * last is on at least one page.
   *
   * @param nextCursor null on the last page
   */
  record Page(List<LockSnapshot> locks, @Nullable String nextCursor) {}

  /**
   * Lists the locks whose keys start with {@code prefix}, which is literal text.
   *
   * @param limit the maximum number of locks on the page
   * @param maxEntries the maximum number of holders and waiters to read for each lock
   * @throws InvalidCursorException if {@code cursor} is malformed or belongs to another listing
   */
  Page listLocks(String prefix, int limit, @Nullable String cursor, int maxEntries)
      throws StoreException;

  /** Reads one lock. Returns empty if it has no holder and no waiter. */
  Optional<LockSnapshot> findLock(String key, int maxEntries) throws StoreException;

  /**
   * Stops a holder's renewals and notifies its node. Returns whether it still held the key.
   *
   * @param immediately whether to free the key without waiting for the release or the lease's end
   * @param revokedBy the operator's name, for the holder's exception and log
   */
  boolean revokeHolder(
      String key, LockSnapshot.Holder holder, boolean immediately, String revokedBy)
      throws StoreException;

  /**
   * Requests each node's local holders and waiters.
   *
   * @return the replies that arrived in time, by instance ID; empty if no node can be reached
   */
  Optional<Map<String, NodeSnapshot>> queryNodes(
      Map<String, ? extends Collection<String>> keysByInstanceId);

  /** Starts a check of whether a lock could be granted now. The supplier waits for its result. */
  Supplier<StoreHealth> startHealthCheck();

  /** Returns this process's node name, {@code pid@host}. */
  static String getNodeName() {
    return ManagementFactory.getRuntimeMXBean().getName();
  }
}
