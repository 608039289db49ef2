package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One operation, sent to all servers of a quorum in parallel. Replies arrive on several I/O
 * threads, so the monitor guards the mutable state. Nothing blocks while it is held.
 */
final class QuorumRequest<T> {
  private final List<QuorumMember> members;
  private final int majority;
  private final List<CompletableFuture<T>> replyFutures;
  private final CompletableFuture<List<T>> result = new CompletableFuture<>();

  private final List<T> replies = new ArrayList<>();
  private final List<StoreException> failures = new ArrayList<>();
  private boolean finished;

  QuorumRequest(
      List<QuorumMember> members,
      int majority,
      AcquireAttempt attempt,
      Function<RedisLockStore, CompletableFuture<T>> operation) {
    this.members = members;
    this.majority = majority;
    this.replyFutures =
        members.stream().map(member -> member.sendInOrder(attempt, operation)).toList();
  }

  /** Completes with the replies so far once {@code isDecided}, and fails once it cannot be. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are recorded.
  CompletableFuture<List<T>> collectUntil(Predicate<QuorumRequest<T>> isDecided) {
    for (CompletableFuture<T> future : replyFutures) {
      future.whenComplete((reply, thrown) -> recordOutcome(reply, thrown, isDecided).run());
    }
    return result;
  }

  /** Completes with the replies so far, unless it has already finished. */
  void stopCollecting() {
    finishOnce(this::completeResult).run();
  }

  /** Only for the predicate of {@link #collectUntil}. */
  List<T> getReplies() {
    return replies;
  }

  /** Only for the predicate of {@link #collectUntil}. */
  int countOutstanding() {
    return members.size() - replies.size() - failures.size();
  }

  /** Passes every reply to {@code action}, including those that arrive after the decision. */
  @SuppressWarnings("FutureReturnValueIgnored") // A server that failed has no reply.
  void forEachReply(BiConsumer<QuorumMember, T> action) {
    for (int i = 0; i < members.size(); i++) {
      QuorumMember member = members.get(i);
      replyFutures.get(i).thenAccept(reply -> action.accept(member, reply));
    }
  }

  /** Returns the action to run outside the monitor. */
  private synchronized Runnable recordOutcome(
      T reply, @Nullable Throwable thrown, Predicate<QuorumRequest<T>> isDecided) {
    if (finished) {
      return () -> {};
    }
    if (thrown == null) {
      replies.add(reply);
    } else {
      failures.add(StoreException.of(thrown));
    }
    if (isDecided.test(this)) {
      return finishOnce(this::completeResult);
    }
    return failures.size() >= majority || countOutstanding() == 0
        ? finishOnce(
            () ->
                result.completeExceptionally(
                    QuorumFailures.combineFailures(failures, members.size(), majority)))
        : () -> {};
  }

  private synchronized Runnable finishOnce(Runnable completion) {
    boolean wasFinished = finished;
    finished = true;
    return wasFinished ? () -> {} : completion;
  }

  private void completeResult() {
    result.complete(replies);
  }
}
