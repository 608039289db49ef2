package dev.latchkey.internal.redis.pipeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Decides how many replicas of one primary must acknowledge a write. Thread-safe. */
final class ReplicaTracker {
  private static final long PROBE_INTERVAL_NANOS = MILLISECONDS.toNanos(900);

  private final RedisConfig config;
  private final PrimarySession session;
  private final AtomicLong nextProbeNanos = new AtomicLong();
  private volatile int observedAcks;

  ReplicaTracker(RedisConfig config, PrimarySession session) {
    this.config = config;
    this.session = session;
  }

  int getRequiredAcks() {
    return config.replicas().orElse(config.usesReplicaAsAuthority() ? observedAcks : 0);
  }

  /** Call when the server has restarted or been promoted. */
  void forgetReplicas() {
    observedAcks = 0;
  }

  /**
   * Never lowers the count: a newly watched slot has no record of a replica that has disconnected.
   */
  void recordStoredAcks(int storedAcks) {
    observedAcks = Math.max(observedAcks, storedAcks);
  }

  /**
   * Detects a replica while the session is idle, since it may be promoted before the next batch.
   */
  CompletableFuture<Void> probeForReplica() {
    long nowNanos = session.nowNanos();
    if (!config.usesReplicaAsAuthority()
        || getRequiredAcks() > 0
        || config.replicas().isPresent()
        || nextProbeNanos.getAndUpdate(
                dueNanos -> nowNanos < dueNanos ? dueNanos : nowNanos + PROBE_INTERVAL_NANOS)
            > nowNanos) {
      return CompletableFuture.completedFuture(null);
    } else if (session.isInfoDenied()) {
      // Without INFO, only a successful WAIT reveals a replica.
      return session
          .getConnection()
          .sendPipeline(
              true, socket -> List.of(ServerCommands.createWait(1, session.getTimeoutNanos() / 20)))
          .thenAccept(
              replies -> {
                if (ServerCommands.decodeAckCount(replies.getFirst()) > 0) {
                  observedAcks = 1;
                }
              });
    }
    return session
        .getConnection()
        .sendPipeline(List.of(ServerCommands.createReplicationInfo()))
        .thenAccept(
            replies -> {
              if (ServerCommands.decodeHasOnlineReplica(replies.getFirst())) {
                session.repeatHandshake();
              }
            });
  }
}
