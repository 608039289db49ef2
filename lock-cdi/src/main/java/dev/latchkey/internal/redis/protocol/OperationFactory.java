package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockOptions;
import dev.latchkey.internal.store.RenewalReply;
import dev.latchkey.internal.store.ValidityLimit;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Creates each {@link ScriptOperation}, with its encoded argument and its reply's decoder. */
public final class OperationFactory {
  private final KeyLayout layout;

  public OperationFactory(KeyLayout layout) {
    this.layout = layout;
  }

  /** Acquires without queueing. */
  public ScriptOperation<AcquireReply> createTry(AcquireAttempt attempt) {
    return createAcquire(attempt, Verb.TRY, Verb.TRY.getWireName(), Priority.NEW_REQUEST);
  }

  /** Acquires, or queues by {@code ticket}; with {@link AcquireReply#NO_TICKET}, at the end. */
  public ScriptOperation<AcquireReply> createWait(AcquireAttempt attempt, long ticket) {
    return createAcquire(attempt, Verb.WAIT, formatWait(ticket, ""), Priority.NEW_REQUEST);
  }

  /** Repeats the request of an attempt that was queued with {@code ticket}. */
  public ScriptOperation<AcquireReply> createRetry(
      AcquireAttempt attempt, long ticket, boolean urgent) {
    Priority priority = urgent ? Priority.WOKEN_WAITER : Priority.BACKGROUND;
    return createAcquire(attempt, Verb.WAIT, formatWait(ticket, " again"), priority);
  }

  /** Restarts the lease, or for a fixed lease only checks the holder. */
  public ScriptOperation<RenewalReply> createRenewal(AcquireAttempt attempt) {
    LockOptions options = attempt.options();
    return createConfirmation(
        attempt, Verb.RENEW, options.renew() ? encodeMillis(options.leaseNanos()) : "0");
  }

  /** Releases, but keeps the key taken until {@code holdAtLeastNanos} after its grant. */
  public ScriptOperation<Boolean> createRelease(AcquireAttempt attempt, long holdAtLeastNanos) {
    return holdAtLeastNanos == 0
        ? createHolderOperation(attempt, Verb.RELEASE, "")
        : createHolderOperation(attempt, Verb.KEEP, encodeMillis(holdAtLeastNanos));
  }

  /**
   * Writes {@code entry} back. It replaces conflicting entries from before {@code epoch}, and none
   * if that is 0.
   */
  public ScriptOperation<RenewalReply> createReclaim(HolderEntry entry, long epoch, long nowNanos) {
    String origin = entry.attempt().options().origin();
    return createConfirmation(
        entry.attempt(),
        Verb.RECLAIM,
        String.join(
                " ",
                Long.toString(epoch),
                encodeMillis(Math.max(1, entry.expiryNanos() - nowNanos)),
                Long.toString((nowNanos - entry.grantNanos()) / 1_000_000),
                entry.kept() ? "1" : "0")
            + (origin.isEmpty() ? "" : " " + origin));
  }

  /** The result is empty if the store's epoch is not the one that the node has reclaimed in. */
  public ScriptOperation<Optional<Heartbeat.Reply>> createHeartbeat(int slot, Heartbeat heartbeat) {
    return new ScriptOperation<>(
        Verb.HEARTBEAT,
        Verb.HEARTBEAT.getWireName(),
        heartbeat.encodeArgument(),
        "",
        layout.getSessionsName(slot),
        layout.getInstanceId(),
        Priority.RENEWAL,
        /* fair= */ false,
        /* hasExpiryIndex= */ false,
        (reply, limit) -> Heartbeat.decodeReply(reply));
  }

  /** For a quorum: renews, or else takes the key for the next renewal if it is free. */
  public ScriptOperation<RenewalReply> createRenewalOrTake(AcquireAttempt attempt) {
    return attempt.options().renew()
        ? createConfirmation(attempt, Verb.RENEW_OR_TAKE, encodeGrantOptions(attempt.options()))
        : createRenewal(attempt);
  }

  /** For a quorum: makes later tokens exceed {@code token}, and checks the holder. */
  public ScriptOperation<RenewalReply> createRaise(AcquireAttempt attempt, long token) {
    return createConfirmation(attempt, Verb.RAISE, encodeToken(token));
  }

  /** For a quorum: releases the grant with {@code token}, and never a later one. */
  public ScriptOperation<Boolean> createRollback(AcquireAttempt attempt, long token) {
    return createHolderOperation(attempt, Verb.ROLLBACK, encodeToken(token));
  }

  /** Revokes a holder. The result is whether it still held the key. */
  public ScriptOperation<Boolean> createRevocation(
      String key, String holderName, boolean immediately) {
    return new ScriptOperation<>(
        Verb.REVOKE,
        Verb.REVOKE.getWireName(),
        immediately ? "now" : "",
        key,
        layout.getLockName(key),
        holderName,
        Priority.RELEASE,
        /* fair= */ false,
        !holderName.isEmpty()
            && KeyLayout.needsExpiryIndex(KeyLayout.parseAttemptName(holderName).maxHolders()),
        ReplyDecoder::decodeBoolean);
  }

  /** Reads a key's waiters, and about {@code maxEntries} holders from the HSCAN {@code cursor}. */
  public ScriptOperation<SnapshotDecoder.Page> createSnapshot(
      String key, int maxEntries, String cursor) {
    return new ScriptOperation<>(
        Verb.SNAPSHOT,
        Verb.SNAPSHOT.getWireName(),
        maxEntries + " " + cursor,
        key,
        layout.getLockName(key),
        "",
        Priority.BACKGROUND,
        /* fair= */ false,
        /* hasExpiryIndex= */ false,
        (reply, limit) -> SnapshotDecoder.decodePage(reply));
  }

  /**
   * Fails wherever a grant in {@code slot} would. The result is the number of online replicas, or
   * negative if the server denies {@code INFO}.
   */
  public ScriptOperation<Long> createHealthProbe(int slot) {
    return createSlotOperation(slot, Verb.PROBE, "", Long.class::cast);
  }

  /**
   * The result identifies the incarnation of the server that has {@code slot}; empty without INFO.
   */
  public ScriptOperation<String> createShardIdQuery(int slot) {
    return createSlotOperation(slot, Verb.IDENTIFY, "", String.class::cast);
  }

  /** Starts a recovery, unless the metadata of {@code watchedSlot} already has {@code shardId}. */
  public ScriptOperation<Boolean> createShardRecord(int watchedSlot, String shardId) {
    return createSlotOperation(watchedSlot, Verb.RECORD_SHARD, shardId, reply -> true);
  }

  private <T> ScriptOperation<T> createSlotOperation(
      int slot, Verb verb, String argument, Function<Object, T> decoder) {
    return new ScriptOperation<>(
        verb,
        verb.getWireName(),
        argument,
        "",
        layout.getMetadataName(slot),
        "",
        verb.getDefaultPriority(),
        /* fair= */ false,
        /* hasExpiryIndex= */ false,
        (reply, limit) -> decoder.apply(reply));
  }

  private ScriptOperation<AcquireReply> createAcquire(
      AcquireAttempt attempt, Verb verb, String verbText, Priority priority) {
    String argument = encodeGrantOptions(attempt.options());
    return createOperation(
        attempt, verb, verbText, argument, priority, ReplyDecoder::decodeAcquireReply);
  }

  private ScriptOperation<RenewalReply> createConfirmation(
      AcquireAttempt attempt, Verb verb, String argument) {
    Priority priority = verb.getDefaultPriority();
    return createOperation(
        attempt, verb, verb.getWireName(), argument, priority, ReplyDecoder::decodeRenewalReply);
  }

  private ScriptOperation<Boolean> createHolderOperation(
      AcquireAttempt attempt, Verb verb, String argument) {
    Priority priority = verb.getDefaultPriority();
    return createOperation(
        attempt, verb, verb.getWireName(), argument, priority, ReplyDecoder::decodeBoolean);
  }

  private <T> ScriptOperation<T> createOperation(
      AcquireAttempt attempt,
      Verb verb,
      String verbText,
      String argument,
      Priority priority,
      BiFunction<Object, ValidityLimit, T> decoder) {
    return new ScriptOperation<>(
        verb,
        verbText,
        argument,
        attempt.key(),
        layout.getLockName(attempt.key()),
        layout.formatAttemptName(attempt),
        priority,
        attempt.options().fair(),
        KeyLayout.needsExpiryIndex(attempt.options().maxHolders()),
        decoder);
  }

  private static String formatWait(long ticket, String suffix) {
    String wireName = Verb.WAIT.getWireName();
    return ticket == AcquireReply.NO_TICKET ? wireName : wireName + " " + ticket + suffix;
  }

  private static String encodeGrantOptions(LockOptions options) {
    String leaseMillis = encodeMillis(options.leaseNanos());
    return options.origin().isEmpty() ? leaseMillis : leaseMillis + " " + options.origin();
  }

  static String encodeToken(long token) {
    return Long.toString(token >> AcquireReply.HAND_OFF_BITS);
  }

  /** Rounds up, so that nothing expires sooner in Redis than on this node. */
  private static String encodeMillis(long durationNanos) {
    return Long.toString(Math.ceilDiv(durationNanos, 1_000_000));
  }
}
