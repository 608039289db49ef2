package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.redis.protocol.AuthorityCommands;
import dev.latchkey.internal.redis.protocol.KeyLayout;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.util.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Checks that a new connection to the address reaches the same server as the pool's connections,
 * which after a failover behind one address may still lead to the old primary. It writes a nonce
 * over the new connection, and reads it over the pool. Thread-safe.
 */
final class AddressAuthority implements AuthorityCheck {
  private final RedisEndpoint endpoint;
  private final RedisTransport transport;
  private final KeyLayout layout;
  private final Scheduler scheduler;

  /** A connection costs more than a heartbeat, so routine rounds reuse a check for this long. */
  private final long maxAgeNanos;

  private volatile long confirmedNanos;

  AddressAuthority(
      RedisConfig config, RedisTransport transport, KeyLayout layout, Scheduler scheduler) {
    this.endpoint = config.servers().getFirst();
    this.transport = transport;
    this.layout = layout;
    this.scheduler = scheduler;
    this.maxAgeNanos = Scheduler.toNanos(config.maxValidity()) / 10;
  }

  @Override
  public CompletableFuture<Long> confirmPrimary(
      PrimarySession session, boolean allowsRecentCheck, long notBeforeNanos) {
    long sentNanos = scheduler.nowNanos();
    ObservedMetadata metadata = session.getHandshake().metadata();
    if (!metadata.mayHaveReplicated()) {
      return CompletableFuture.completedFuture(sentNanos);
    } else if (allowsRecentCheck && sentNanos - confirmedNanos < maxAgeNanos) {
      return CompletableFuture.completedFuture(confirmedNanos);
    }
    // A new connection would use the address that the host name resolved to at first.
    return transport
        .resolvesTo(
            endpoint.host(),
            Integer.toString(endpoint.port()),
            session.getConnection().getResolvedAddress())
        .thenCompose(
            isSame ->
                isSame
                    ? compareSockets(session, metadata.getSlot())
                    : CompletableFuture.completedFuture(false))
        .thenApply(
            isSame -> {
              if (!isSame) {
                session.closeSockets();
                throw new CompletionException(
                    session
                        .getErrors()
                        .createNotPrimary("its address now leads to another server."));
              }
              confirmedNanos = sentNanos;
              return sentNanos;
            });
  }

  private CompletableFuture<Boolean> compareSockets(PrimarySession session, int slot) {
    String nonce = Long.toString(scheduler.nowNanos());
    return session
        .getConnection()
        .sendOnNewSocket(List.of(AuthorityCommands.createNonceWrite(layout, slot, nonce)))
        .thenAccept(replies -> AuthorityCommands.decodeNonceWrite(replies.getFirst()))
        .thenCompose(
            unused ->
                session.sendCommands(
                    AuthorityCommands.createNonceRemoval(layout, slot),
                    AuthorityCommands::decodeNonce))
        .thenApply(nonce::equals);
  }
}
