package dev.latchkey.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a health check. The store is healthy if it could grant a lock now.
 *
 * @param reason why it could not; null if it is healthy
 * @param latencyMillis that of the slowest server whose reply is required
 * @param estimatedWaitNanos how long a call would probably wait; 0 if the store is healthy
 */
public record StoreHealth(
    String topology,
    @Nullable String reason,
    @Nullable Double latencyMillis,
    List<Server> servers, long estimatedWaitNanos) {

  /**
   * The result for one primary.
   *
   * @param replicas the number of online replicas; null if the server does not report it
   * @param acknowledgements the number of replicas that must acknowledge a grant
   * @param disabledChecks the safety checks that this server does not permit
   */
  public record Server(
      String address,
      @Nullable String reason,
      @Nullable Double latencyMillis,
      @Nullable Integer replicas,
      int acknowledgements,
      Pool pool,
      List<String> disabledChecks) {}

  /** This node's connections to one server. The admin resource serializes it as it is. */
  public record Pool(int open, int max) {}
}
