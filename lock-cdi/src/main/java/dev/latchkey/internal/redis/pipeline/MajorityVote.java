package dev.latchkey.internal.redis.pipeline;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Counts votes as they arrive, so that an unresponsive minority causes no delay. Thread-safe. */
final class MajorityVote {
  /** One server's vote. {@code voterCount} is the number of voters that it knows of, or 0. */
  record Ballot(boolean approves, int voterCount) {}

  /** The outcome. {@code failure} is that of any voter that did not reply. */
  record Result(int approvalCount, int voterCount, @Nullable Throwable failure) {
    boolean isApproved() {
      return approvalCount > voterCount / 2;
    }
  }

  private final CompletableFuture<Result> outcome = new CompletableFuture<>();

  // Guarded by this.
  private Result result;
  private int outstandingCount;

  private MajorityVote(int ballotCount, int minVoterCount) {
    this.result = new Result(0, Math.max(ballotCount, minVoterCount), null);
    this.outstandingCount = ballotCount;
  }

  /** Completes once a majority has approved, or all ballots are in. It never fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are recorded.
  static CompletableFuture<Result> countBallots(
      List<CompletableFuture<Ballot>> ballots, int minVoterCount) {
    MajorityVote vote = new MajorityVote(ballots.size(), minVoterCount);
    if (ballots.isEmpty()) {
      vote.outcome.complete(vote.result);
    }
    for (CompletableFuture<Ballot> ballot : ballots) {
      ballot.whenComplete(
          (value, thrown) -> {
            Result decided = vote.recordBallot(thrown == null ? value : new Ballot(false, 0), thrown);
            if (decided != null) {
              vote.outcome.complete(decided);
            }
          });
    }
    return vote.outcome;
  }

  private synchronized @Nullable Result recordBallot(Ballot ballot, @Nullable Throwable thrown) {
    result =
        new Result(
            result.approvalCount() + (ballot.approves() ? 1 : 0),
            Math.max(result.voterCount(), ballot.voterCount()),
            thrown == null ? result.failure() : thrown);
    return --outstandingCount == 0 || result.isApproved() ? result : null;
  }
}
