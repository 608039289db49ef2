package dev.latchkey.internal.redis.store;

import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.RenewalReply.Status;
import dev.latchkey.internal.store.ValidityLimit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Combines the servers' replies to a renewal into that of the quorum. */
final class QuorumRenewal {
  private QuorumRenewal() {}

  /**
   * Returns whether a majority agrees, or no majority holds the lock while a server has given it to
   * another attempt. That one may have its majority among the servers that did not reply.
   */
  static boolean isDecided(QuorumRequest<RenewalReply> request, int majority) {
    List<RenewalReply> replies = request.getReplies();
    long heldCount = replies.stream().filter(RenewalReply::isHeld).count();
    return heldCount >= majority
        || replies.size() - heldCount >= majority
        || (request.countOutstanding() == 0
            && replies.stream().anyMatch(reply -> reply.status() == Status.CONFLICT));
  }

  /** The lock is valid while the limits of a majority of the servers that hold it last. */
  static RenewalReply combineReplies(
      QuorumRequest<RenewalReply> request, List<RenewalReply> replies, int majority) {
    if (replies.stream().filter(RenewalReply::isHeld).count() < majority) {
      return RenewalReply.of(false);
    }
    // Late replies count too, so that the failure of one server does not end the lock.
    List<ValidityLimit> limits = new CopyOnWriteArrayList<>();
    request.forEachReply(
        (member, reply) -> {
          if (reply.isHeld()) {
            limits.add(reply.limit());
          }
        });
    return new RenewalReply(Status.HELD, () -> findMajorityEndNanos(limits, majority));
  }

  private static long findMajorityEndNanos(List<ValidityLimit> limits, int majority) {
    long[] endsNanos = new long[limits.size()];
    Arrays.setAll(endsNanos, index -> limits.get(index).getEndNanos());
    Arrays.sort(endsNanos);
    return endsNanos[endsNanos.length - majority];
  }
}
