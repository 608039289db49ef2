package dev.latchkey.internal.redis.admin;

import java.util.function.LongSupplier;
import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.redis.pipeline.DuplicateServerDetector;
import dev.latchkey.internal.redis.pipeline.PrimaryRegistry;
import dev.latchkey.internal.redis.pipeline.PrimarySession;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.StoreHealth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One check of whether a grant would succeed on every primary, or on a majority of a quorum. Used
 * by one thread at a time.
 */
final class HealthProbe {
  /** Below the default timeout of a Kubernetes probe, 1s, whatever Redis's timeout is. */
  private static final long TIMEOUT_NANOS = MILLISECONDS.toNanos(800);

  /** {@code replicaCount} is negative if the server denies {@code INFO}. */
  private record ProbeReply(long replicaCount, double latencyMillis) {}

  /**
   * The probe of one primary.
   *
   * @param ping distinguishes an unresponsive primary from one that waits for a replica
   */
  private record ServerProbe(
      RedisConfig config,
      @Nullable PrimarySession session,
      CompletableFuture<ProbeReply> reply,
      CompletableFuture<?> ping, LongSupplier waitEstimate) {
    long estimateWaitNanos() {
      return switch (reply.state()) {
        case SUCCESS -> 0;
        case FAILED -> StoreException.of(reply.exceptionNow()).isRetryable() ? waitEstimate.getAsLong() : Long.MAX_VALUE;
        case RUNNING, CANCELLED -> waitEstimate.getAsLong();
      };
    }
  }

  private final List<ServerProbe> probes = new ArrayList<>();
  private final Deadline deadline = new Deadline(TIMEOUT_NANOS);
  private final DuplicateServerDetector duplicateDetector;
  private final int requiredCount;

  /** Sends the probes. */
  HealthProbe(
      List<AdminOperations> deployments, int majority, DuplicateServerDetector duplicateDetector) {
    long startNanos = System.nanoTime();
    for (AdminOperations deployment : deployments) {
      PrimaryRegistry primaries = deployment.getPrimaries();
      for (int slot : primaries.listSlotPerPrimary()) {
        PrimarySession session = primaries.findSession(slot);
        CompletableFuture<?> ping =
            session == null || session.getRequiredAcks() == 0
                ? new CompletableFuture<>()
                : session.sendCommand(ServerCommands.createPing(), ServerCommands::decodePong);
        CompletableFuture<ProbeReply> reply =
            deployment
                .probeSlot(slot)
                .thenApply(
                    replicaCount ->
                        new ProbeReply(
                            replicaCount,
                            NANOSECONDS.toMicros(System.nanoTime() - startNanos) / 1e3));
        probes.add(new ServerProbe(deployment.getConfig(), session, reply, ping, () -> deployment.estimateWaitNanos(slot)));
      }
    }
    this.duplicateDetector = duplicateDetector;
    this.requiredCount = deployments.size() > 1 ? majority : probes.size();
  }

  StoreHealth awaitHealth() {
    List<CompletableFuture<ProbeReply>> replies = probes.stream().map(ServerProbe::reply).toList();
    try {
      deadline.awaitSuccesses(replies, requiredCount);
    } catch (StoreException e) {
      deadline.awaitCompletion(replies);
    }
    List<StoreHealth.Server> servers =
        probes.stream()
            .map(HealthProbe::toServerHealth)
            .sorted(Comparator.comparing(StoreHealth.Server::address))
            .toList();
    List<Double> latenciesMillis =
        servers.stream()
            .map(StoreHealth.Server::latencyMillis)
            .filter(Objects::nonNull)
            .sorted()
            .toList();
    String topology = probes.getFirst().config().mode().toString();
    StoreException duplicateFailure = duplicateDetector.getFailure();
    if (duplicateFailure != null) {
      return new StoreHealth(topology, duplicateFailure.getReason(), null, servers, Long.MAX_VALUE);
    } else if (latenciesMillis.size() >= requiredCount) {
      return new StoreHealth(topology, null, latenciesMillis.get(requiredCount - 1), servers, 0);
    }
    String reasons =
        servers.stream()
            .map(StoreHealth.Server::reason)
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    long[] waitsNanos = probes.stream().mapToLong(ServerProbe::estimateWaitNanos).sorted().toArray();
 return new StoreHealth(topology, reasons, null, servers, waitsNanos[requiredCount - 1]);
  }

  private static StoreHealth.Server toServerHealth(ServerProbe probe) {
    RedisConfig config = probe.config();
    PrimarySession session = probe.session();
    String address =
        session == null
            ? config.servers().stream()
                .map(RedisEndpoint::toString)
                .collect(Collectors.joining(", "))
            : session.getAddress();
    Future.State state = probe.reply().state();
    ProbeReply reply = state == Future.State.SUCCESS ? probe.reply().resultNow() : null;
    return new StoreHealth.Server(
        address,
        switch (state) {
          case SUCCESS -> null;
          case FAILED -> StoreException.of(probe.reply().exceptionNow()).getReason();
          case RUNNING, CANCELLED ->
              "Redis at "
                  + address
                  + (Deadline.hasSucceeded(probe.ping())
                      ? " responds, but has not had the acknowledgements that it needs from its"
                          + " replicas."
                      : " did not respond within " + formatMillis(TIMEOUT_NANOS) + ".");
        },
        reply == null ? null : reply.latencyMillis(),
        reply == null || reply.replicaCount() < 0 ? null : (int) reply.replicaCount(),
        session == null ? 0 : session.getRequiredAcks(),
        new StoreHealth.Pool(
            session == null ? 0 : session.countOpenSockets(), config.maxPoolSize()),
        reply != null && reply.replicaCount() < 0
            ? List.of("eviction policy, since INFO is denied")
: List.of());
  }
}
