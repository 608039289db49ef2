package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.util.concurrent.CompletableFuture;

/** Asks a mode's authority whether a server is the primary; see docs/recovery.md. Thread-safe. */
interface AuthorityCheck {
  /**
   * Completes with the time at which the query that confirmed {@code session}'s server was sent, or
   * fails with a {@link StoreException}.
   *
   * @param allowsRecentCheck whether a recent query suffices; otherwise it must not precede {@code
   *     notBeforeNanos}
   */
  CompletableFuture<Long> confirmPrimary(
      PrimarySession session, boolean allowsRecentCheck, long notBeforeNanos);

  static AuthorityCheck createForMode(
      RedisConfig config, RedisTransport transport, KeyLayout layout, Scheduler scheduler) {
    AuthorityCheck none =
        (session, allowsRecentCheck, notBeforeNanos) ->
            CompletableFuture.completedFuture(scheduler.nowNanos());
    MajorityAuthority majority = new MajorityAuthority(config, transport, scheduler);
    return switch (config.mode()) {
      case SENTINEL ->
          (session, allowsRecentCheck, notBeforeNanos) -> majority.askSentinels(session);
      case CLUSTER -> majority::askClusterPrimaries;
      case REPLICATED ->
          config.usesReplicaAsAuthority()
              ? (session, allowsRecentCheck, notBeforeNanos) ->
                  majority.rejectSecondPrimary(session)
              : (session, allowsRecentCheck, notBeforeNanos) -> majority.askListedServers(session);
      case SINGLE, QUORUM -> new AddressAuthority(config, transport, layout, scheduler);
      case MASTER_REPLICA -> none;
    };
  }
}
