package dev.latchkey.internal.redis.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.redis.pipeline.MajorityVote.Ballot;
import dev.latchkey.internal.redis.protocol.AuthorityCommands;
import dev.latchkey.internal.redis.protocol.ServerCommands;
import dev.latchkey.internal.redis.transport.Command;
import dev.latchkey.internal.redis.transport.ErrorCode;
import dev.latchkey.internal.redis.transport.PrimaryConnection;
import dev.latchkey.internal.redis.transport.RedisTransport;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The {@link AuthorityCheck} of the modes in which a majority of servers decides. Thread-safe. */
final class MajorityAuthority {
  private static final long SENTINEL_COUNT_INTERVAL_NANOS = SECONDS.toNanos(10);

  /** A server that takes longer counts as down, so that it does not delay the heartbeat. */
  private static final long ROLE_TIMEOUT_NANOS = MILLISECONDS.toNanos(200);

  /** One primary's {@code CLUSTER NODES}. */
  private record ClusterView(String ownId, Set<String> primaryIds) {}

  /** One query of all primaries, which the sessions of a cluster share. */
  private record ClusterPoll(
      long sentNanos, Map<PrimaryConnection, CompletableFuture<ClusterView>> viewsByPrimary) {}

  private final RedisConfig config;
  private final RedisTransport transport;
  private final Scheduler scheduler;
  private final long maxPollAgeNanos;
  private volatile ClusterPoll lastPoll = new ClusterPoll(0, Map.of());
  private volatile int sentinelCount;
  private volatile long nextSentinelCountNanos;

  MajorityAuthority(RedisConfig config, RedisTransport transport, Scheduler scheduler) {
    this.config = config;
    this.transport = transport;
    this.scheduler = scheduler;
    this.maxPollAgeNanos = Scheduler.toNanos(config.maxValidity()) / 10;
  }

  /**
   * Redisson forgets a sentinel that is down, so the size of the majority comes from the others.
   */
  CompletableFuture<Long> askSentinels(PrimarySession session) {
    long sentNanos = scheduler.nowNanos();
    String masterName = requireNonNull(config.sentinelConfig()).masterName();
    boolean updatesCount = sentNanos >= nextSentinelCountNanos;
    List<Command> commands = new ArrayList<>();
    commands.add(AuthorityCommands.createPrimaryAddressQuery(masterName));
    if (updatesCount) {
      commands.add(AuthorityCommands.createSentinelCountQuery(masterName));
    }
    List<CompletableFuture<Ballot>> ballots =
        transport.sendToVoters(commands).stream()
            .map(result -> result.thenCompose(replies -> decodeSentinelBallot(session, replies)))
            .toList();
    return MajorityVote.countBallots(ballots, updatesCount ? 0 : sentinelCount)
        .thenApply(
            result -> {
              if (updatesCount && result.isApproved()) {
                sentinelCount = result.voterCount();
                nextSentinelCountNanos = sentNanos + SENTINEL_COUNT_INTERVAL_NANOS;
              }
              return requireApproval(session, result, "sentinels", sentNanos);
            });
  }

  /** A primary that has been replaced owns no slots. */
  CompletableFuture<Long> askClusterPrimaries(
      PrimarySession session, boolean allowsRecentCheck, long notBeforeNanos) {
    ClusterPoll recent = lastPoll;
    boolean isReusable =
        recent.sentNanos()
                >= (allowsRecentCheck ? scheduler.nowNanos() - maxPollAgeNanos : notBeforeNanos)
            && recent.viewsByPrimary().containsKey(session.getConnection());
    ClusterPoll poll = isReusable ? recent : pollCluster();
    CompletableFuture<ClusterView> ownView = poll.viewsByPrimary().get(session.getConnection());
    if (ownView == null) {
      return CompletableFuture.failedFuture(
          session.getErrors().createFailure(ErrorCode.PRIMARY_CHANGED));
    }
    List<CompletableFuture<Ballot>> ballots =
        poll.viewsByPrimary().values().stream()
            .map(view -> view.thenCombine(ownView, MajorityAuthority::createClusterBallot))
            .toList();
    return MajorityVote.countBallots(ballots, 0)
        .thenApply(result -> requireApproval(session, result, "primaries", poll.sentNanos()));
  }

  /** A server votes for the primary whose replication ID it has. */
  CompletableFuture<Long> askListedServers(PrimarySession session) {
    long sentNanos = scheduler.nowNanos();
    Command query = ServerCommands.createReplicationInfo();
    CompletableFuture<String> ownId =
        session.sendCommand(query, AuthorityCommands::decodeReplicationId);
    List<CompletableFuture<Ballot>> ballots =
        transport.sendToVoters(List.of(query)).stream()
            .map(
                result ->
                    result
                        .thenApply(
                            replies -> AuthorityCommands.decodeReplicationId(replies.getFirst()))
                        .thenCombine(ownId, (id, primaryId) -> new Ballot(id.equals(primaryId), 0)))
            .toList();
    return MajorityVote.countBallots(ballots, config.servers().size())
        .thenApply(result -> requireApproval(session, result, "listed servers", sentNanos));
  }

  /**
   * Two servers have no majority. While no replica acknowledges, this fails if both reply as
   * primaries, as after the restart of one that has been replaced.
   */
  CompletableFuture<Long> rejectSecondPrimary(PrimarySession session) {
    long sentNanos = scheduler.nowNanos();
    if (session.getRequiredAcks() > 0) {
      return CompletableFuture.completedFuture(sentNanos);
    }
    List<CompletableFuture<Ballot>> ballots =
        transport.sendToVoters(List.of(ServerCommands.createReplicationInfo())).stream()
            .map(
                result ->
                    result.thenApply(
                        replies ->
                            new Ballot(AuthorityCommands.decodeIsPrimary(replies.getFirst()), 0)))
            .toList();
    return MajorityVote.countBallots(ballots, 2)
        .thenApply(MajorityVote.Result::isApproved)
        .applyToEither(
            scheduler.completeAfter(ROLE_TIMEOUT_NANOS).thenApply(unused -> false),
            areBothPrimaries -> {
              if (areBothPrimaries) {
                throw new CompletionException(
                    session
                        .getErrors()
                        .createNotPrimary("both listed servers are primaries. Demote one."));
              }
              return sentNanos;
            });
  }

  private CompletableFuture<Ballot> decodeSentinelBallot(
      PrimarySession session, List<Object> replies) {
    List<String> address = AuthorityCommands.decodePrimaryAddress(replies.getFirst());
    if (address.isEmpty()) {
      return CompletableFuture.completedFuture(new Ballot(false, 0));
    }
    int voterCount = replies.size() > 1 ? AuthorityCommands.decodeSentinelCount(replies.get(1)) : 0;
    return transport
        .resolvesTo(address.get(0), address.get(1), session.getConnection().getResolvedAddress())
        .thenApply(isSame -> new Ballot(isSame, voterCount));
  }

  private ClusterPoll pollCluster() {
    long sentNanos = scheduler.nowNanos();
    Map<PrimaryConnection, CompletableFuture<ClusterView>> views = new HashMap<>();
    for (PrimaryConnection primary : transport.listPrimaries()) {
      views.put(
          primary,
          primary
              .sendPipeline(List.of(ServerCommands.createClusterNodes()))
              .thenApply(
                  replies ->
                      new ClusterView(
                          AuthorityCommands.decodeOwnNodeId(replies.getFirst()),
                          AuthorityCommands.decodePrimaryIds(replies.getFirst()))));
    }
    ClusterPoll poll = new ClusterPoll(sentNanos, views);
    lastPoll = poll;
    return poll;
  }

  private static Ballot createClusterBallot(ClusterView voter, ClusterView candidate) {
    return new Ballot(
        voter.primaryIds().containsAll(List.of(voter.ownId(), candidate.ownId())),
        voter.primaryIds().size());
  }

  private static long requireApproval(
      PrimarySession session, MajorityVote.Result result, String voterNames, long sentNanos) {
    if (result.isApproved()) {
      return sentNanos;
    }
    Throwable thrown = result.failure();
    StoreException voterFailure =
        thrown == null ? null : session.getErrors().toStoreException(thrown);
    throw new CompletionException(
        voterFailure != null && !voterFailure.isRetryable()
            ? voterFailure
            : session
                .getErrors()
                .createNotPrimary(
                    "only %d of the %d %s confirm it."
                        .formatted(result.approvalCount(), result.voterCount(), voterNames)));
  }
}
