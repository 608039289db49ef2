package dev.latchkey.internal.redis.store;

import static dev.latchkey.internal.util.MessageFormatter.formatMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.latchkey.internal.redis.pipeline.DuplicateServerDetector;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.LockStore;
import dev.latchkey.internal.store.ReclaimSource;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.util.Scheduler;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Redlock over independent servers. An operation is valid once a majority has executed it, so a
 * failed or unresponsive minority causes no delay. The engine subtracts the elapsed time from the
 * lease's validity. Thread-safe.
 *
 * <p>A grant takes two round trips. The second writes the highest token to a majority, which
 * overlaps that of any later grant, so tokens increase whichever servers reply.
 */
public final class QuorumLockStore implements LockStore {
  /** How long to wait for the remaining servers once a majority has replied with a split vote. */
  private static final long STRAGGLER_TIMEOUT_NANOS = MILLISECONDS.toNanos(50);

  private static final long MAX_SPLIT_VOTE_BACKOFF_NANOS = MILLISECONDS.toNanos(20);
  private static final int MAX_SPLIT_VOTE_RETRIES = 4;

  private final List<RedisLockStore> stores;
  private final List<QuorumMember> members;
  private final Scheduler scheduler;
  private final DuplicateServerDetector duplicateDetector;
  private final int majority;

  /** The wall-clock time at which the scheduler's clock was zero. */
  private final long clockOriginMicros;

  /** Creates a quorum of {@code stores}, which must share one key layout. */
  public QuorumLockStore(
      List<RedisLockStore> stores, Scheduler scheduler, DuplicateServerDetector duplicateDetector) {
    this.stores = List.copyOf(stores);
    this.scheduler = scheduler;
    this.duplicateDetector = duplicateDetector;
    this.members =
        stores.stream()
            .map(store -> new QuorumMember(store, scheduler, this::isMajorityReady))
            .toList();
    this.majority = stores.size() / 2 + 1;
    this.clockOriginMicros =
        ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())
            - NANOSECONDS.toMicros(scheduler.nowNanos());
  }

  @Override
  public void setWakeUpListener(LongConsumer listener) {
    stores.forEach(store -> store.setWakeUpListener(listener));
  }

  @Override
  public void setReclaimSource(ReclaimSource source) {
    stores.forEach(
        store ->
            store.setReclaimSource(
                reclaimer -> source.reclaimLocks(new QuorumReclaimer(reclaimer))));
  }

  @Override
  public boolean wasRecentlyAvailable(String key) {
    return stores.stream().filter(store -> store.wasRecentlyAvailable(key)).count() >= majority;
  }

  @Override
  public boolean isInFirstRecovery() {
    return stores.stream().anyMatch(RedisLockStore::isInFirstRecovery);
  }

  @Override
  public CompletableFuture<?> restoreIfFree(HolderEntry entry) {
    return new QuorumRequest<>(
            members, majority, entry.attempt(), store -> store.restoreIfFree(entry))
        .collectUntil(request -> request.getReplies().size() >= majority);
  }

  @Override
  public void connect() {
    stores.forEach(RedisLockStore::connect);
  }

  @Override
  public void validateOptions(LockOptions options) {
    if (options.fair()) {
      throw new IllegalArgumentException(
          "A quorum does not support fair=true, since its servers need not agree on the order of"
              + " arrival. Remove fair, or use a manager on one server.");
    } else if (options.maxHolders() > 1) {
      throw new IllegalArgumentException(
          "A quorum does not support permits="
              + options.maxHolders()
              + ", since more callers than permits can each win a majority. Use a manager on one"
              + " server.");
    }
  }

  @Override
  public CompletableFuture<AcquireReply> acquire(AcquireAttempt attempt, boolean enqueue) {
    return requestVotes(
        attempt,
        enqueue,
        MAX_SPLIT_VOTE_RETRIES,
        store -> store.acquire(attempt, enqueue, computeTicket(attempt)));
  }

  @Override
  public CompletableFuture<AcquireReply> retryAcquire(
      AcquireAttempt attempt, long ticket, boolean urgent) {
    return requestVotes(
        attempt, true, 0, store -> store.retryAcquire(attempt, computeTicket(attempt), urgent));
  }

  @Override
  public CompletableFuture<RenewalReply> renew(AcquireAttempt attempt) {
    return requestMajority(attempt, store -> store.renewOrTake(attempt));
  }

  @Override
  public CompletableFuture<Boolean> release(AcquireAttempt attempt, long holdAtLeastNanos) {
    // Completes once a majority has replied. The result is false only if a majority's is.
    return new QuorumRequest<>(
            members, majority, attempt, store -> store.release(attempt, holdAtLeastNanos))
        .collectUntil(request -> request.getReplies().size() >= majority)
        .thenApply(
            replies -> {
              members.forEach(member -> member.ensureReleased(attempt, holdAtLeastNanos));
              return Collections.frequency(replies, false) < majority;
            });
  }

  @Override
  public long getTimeoutNanos() {
    return stores.getFirst().getTimeoutNanos();
  }

  @Override
  public long getStartNanos() {
    return stores.stream().mapToLong(RedisLockStore::getStartNanos).max().orElseThrow();
  }

  @Override
  public String getTimeoutMessage() {
    return "no majority of the "
        + stores.size()
        + " servers responded within "
        + formatMillis(getTimeoutNanos())
        + ".";
  }

  @Override
  public void close() {
    members.forEach(QuorumMember::awaitPendingOperations);
    stores.forEach(RedisLockStore::close);
  }

  private boolean isMajorityReady() {
    return stores.stream().filter(RedisLockStore::isReady).count() >= majority;
  }

  /**
   * All servers get the same ticket, so that their queues agree on the order after a split vote.
   */
  private long computeTicket(AcquireAttempt attempt) {
    return clockOriginMicros + NANOSECONDS.toMicros(attempt.startNanos());
  }

  private CompletableFuture<AcquireReply> requestVotes(
      AcquireAttempt attempt,
      boolean enqueue,
      int remainingRetries,
      Function<RedisLockStore, CompletableFuture<AcquireReply>> operation) {
    StoreException duplicateFailure = duplicateDetector.getFailure();
    if (duplicateFailure != null) {
      return CompletableFuture.failedFuture(duplicateFailure);
    }
    QuorumRequest<AcquireReply> request =
        new QuorumRequest<>(members, majority, attempt, operation);
    return request
        .collectUntil(this::isVoteDecided)
        .thenCompose(
            replies -> {
              List<AcquireReply.Granted> grants =
                  filterReplies(AcquireReply.Granted.class, replies);
              if (grants.size() >= majority) {
                return confirmGrant(
                    attempt,
                    grants.stream().mapToLong(AcquireReply.Granted::token).max().orElseThrow());
              }
              rollBackGrants(attempt, request);
              return handleLostVote(attempt, enqueue, remainingRetries, replies);
            })
        .whenComplete(
            (reply, thrown) -> {
              if (thrown != null) {
                rollBackGrants(attempt, request);
              }
            });
  }

  private boolean isVoteDecided(QuorumRequest<AcquireReply> request) {
    int grantCount = filterReplies(AcquireReply.Granted.class, request.getReplies()).size();
    if (grantCount >= majority || request.getReplies().size() < majority) {
      return grantCount >= majority;
    } else if (grantCount + request.countOutstanding() < majority) {
      return true;
    }
    scheduler.scheduleAt(scheduler.nowNanos() + STRAGGLER_TIMEOUT_NANOS, request::stopCollecting);
    return false;
  }

  private CompletableFuture<AcquireReply> confirmGrant(AcquireAttempt attempt, long token) {
    return requestMajority(attempt, store -> store.raiseToken(attempt, token))
        .thenCompose(
            reply ->
                reply.isHeld()
                    ? CompletableFuture.completedFuture(
                        new AcquireReply.Granted(token, true, reply.limit()))
                    : CompletableFuture.failedFuture(
                        new StoreException(
                            StoreException.Kind.UNCONFIRMED,
                            "the lease ended before a majority of the servers had confirmed it.")));
  }

  private CompletableFuture<AcquireReply> handleLostVote(
      AcquireAttempt attempt, boolean enqueue, int remainingRetries, List<AcquireReply> replies) {
    List<AcquireReply.Busy> refusals = filterReplies(AcquireReply.Busy.class, replies);
    if (refusals.isEmpty()) {
      return CompletableFuture.completedFuture(
          filterReplies(AcquireReply.PermitMismatch.class, replies).getFirst());
    }
    AcquireReply.Busy earliest =
        Collections.min(refusals, Comparator.comparingLong(AcquireReply.Busy::retryDelayNanos));
    boolean hasMajorityHolder =
        refusals.stream().filter(other -> earliest.holderId().equals(other.holderId())).count()
            >= majority;
    // After a split vote, queued attempts wake each other with their rollbacks. Attempts that do
    // not queue must retry, or all of them could fail on a free key.
    if (enqueue || hasMajorityHolder || remainingRetries == 0) {
      if (!enqueue) {
        members.forEach(member -> member.ensureReleased(attempt, 0));
      }
      return CompletableFuture.completedFuture(earliest);
    }
    long backoffNanos = scheduler.nextRandom(MAX_SPLIT_VOTE_BACKOFF_NANOS);
    return scheduler
        .completeAfter(backoffNanos)
        .thenCompose(
            unused ->
                requestVotes(
                    attempt, false, remainingRetries - 1, store -> store.acquire(attempt, false)));
  }

  /** Rolls back the grants of a lost vote, each as soon as its server has replied. */
  private void rollBackGrants(AcquireAttempt attempt, QuorumRequest<AcquireReply> request) {
    request.forEachReply(
        (member, reply) -> {
          if (reply instanceof AcquireReply.Granted granted) {
            var unused =
                member.sendInOrder(attempt, store -> store.rollBackGrant(attempt, granted.token()));
          }
        });
  }

  /**
   * Completes with the result of {@link QuorumRenewal}, and fails if the servers do not decide it.
   */
  private CompletableFuture<RenewalReply> requestMajority(
      AcquireAttempt attempt, Function<RedisLockStore, CompletableFuture<RenewalReply>> operation) {
    QuorumRequest<RenewalReply> request =
        new QuorumRequest<>(members, majority, attempt, operation);
    return request
        .collectUntil(pending -> QuorumRenewal.isDecided(pending, majority))
        .thenApply(replies -> QuorumRenewal.combineReplies(request, replies, majority));
  }

  private static <T> List<T> filterReplies(Class<T> type, List<AcquireReply> replies) {
    return replies.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
