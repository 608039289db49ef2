package dev.latchkey.internal.store;

import java.util.List;
import java.util.Map;

/**
 * One node's local holders and waiters, of which the store has only a part.
 *
 * @param grants by attempt ID
 * @param waiterGroups by key
 */
public record NodeSnapshot(
    String node, Map<Long, Grant> grants, Map<String, List<WaiterGroup>> waiterGroups) {
  /**
   * A lease that the node holds.
   *
   * @param method the current holder, which after a hand-off is not the one that the store recorded
   */
  public record Grant(long token, String method) {}

  /**
   * The waiters of one method for one kind of lock.
   *
   * @param ageMillis the longest wait among them
   */
  public record WaiterGroup(
      String method, int maxHolders, boolean fair, int count, long ageMillis) {}
}
