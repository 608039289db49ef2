package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.ValidityLimit;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.internal.store.AcquireReply;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Decodes the replies of {@code acquire.lua} and {@code release.lua}. */
final class ReplyDecoder {
  private ReplyDecoder() {}

  static boolean decodeBoolean(Object reply, ValidityLimit unusedLimit) {
    return (Long) reply == 1;
  }

  static RenewalReply decodeRenewalReply(Object reply, ValidityLimit limit) {
    return new RenewalReply(
        switch (Long.signum((Long) reply)) {
          case 1 -> RenewalReply.Status.HELD;
          case 0 -> RenewalReply.Status.MISSING;
          default -> RenewalReply.Status.CONFLICT;
        },
        limit);
  }

  static AcquireReply decodeAcquireReply(Object reply, ValidityLimit limit) {
    if (reply instanceof Long token) {
      return new AcquireReply.Granted(token << AcquireReply.HAND_OFF_BITS, true, limit);
    }
    List<?> fields = (List<?>) reply;
    return switch ((String) fields.getFirst()) {
      case "granted-no-hand-off" -> {
        long token = (Long) fields.get(1);
        yield new AcquireReply.Granted(token << AcquireReply.HAND_OFF_BITS, false, limit);
      }
      case "busy" -> {
        long retryDelayMillis = (Long) fields.get(1);
        yield new AcquireReply.Busy(
            fields.size() > 5 ? (String) fields.get(5) : "",
            fields.size() > 3 ? (String) fields.get(3) : null,
            fields.size() > 4 ? Instant.ofEpochMilli((Long) fields.get(4)) : null,
            MILLISECONDS.toNanos(retryDelayMillis),
            (Long) fields.get(2));
      }
      case "permit-mismatch" -> {
        long maxHolders = (Long) fields.get(1);
        yield new AcquireReply.PermitMismatch((int) maxHolders);
      }
      default -> throw new IllegalStateException("Unknown acquire reply: " + fields.getFirst());
    };
  }

  /** Returns {@code reply}, or throws it in a {@link CompletionException} if it is an error. */
  static Object requireSuccess(Object reply) {
    if (reply instanceof Throwable error) {
      throw new CompletionException(error);
    }
    return reply;
  }
}
