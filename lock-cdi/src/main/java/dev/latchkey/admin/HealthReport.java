package dev.latchkey.admin;

import dev.latchkey.internal.store.LockAdmin;
import dev.latchkey.internal.store.StoreHealth;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON representation of a manager's {@link StoreHealth}. */
record HealthReport(
    String status,
    @Nullable String reason,
    String manager,
    Set<String> managers,
    String node,
    String topology,
    @Nullable Double latencyMillis,
    List<ServerReport> servers) {

  /** The JSON representation of a {@link StoreHealth.Server}. */
  record ServerReport(
      String address,
      String status,
      @Nullable String reason,
      @Nullable Double latencyMillis,
      @Nullable Integer replicas,
      int acknowledgements,
      StoreHealth.Pool pool,
      List<String> checksOff) {}

  static HealthReport of(StoreHealth health, String manager, Set<String> managers) {
    return new HealthReport(
        getStatusLabel(health.reason()),
        health.reason(),
        manager,
        managers,
        LockAdmin.getNodeName(),
        health.topology(),
        health.latencyMillis(),
        health.servers().stream()
            .map(
                server ->
                    new ServerReport(
                        server.address(),
                        getStatusLabel(server.reason()),
                        server.reason(),
                        server.latencyMillis(),
                        server.replicas(),
                        server.acknowledgements(),
                        server.pool(),
                        server.disabledChecks()))
            .toList());
  }

  private static String getStatusLabel(@Nullable String reason) {
    return reason == null ? "UP" : "DOWN";
  }
}
