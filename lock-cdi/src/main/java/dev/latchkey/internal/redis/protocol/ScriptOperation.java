package dev.latchkey.internal.redis.protocol;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.store.AcquireReply;
import dev.latchkey.internal.store.StoreException;
import dev.latchkey.internal.store.ValidityLimit;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a batch, with its result. {@link OperationFactory} creates it.
 *
 * <p>One thread at a time accesses its delivery state. It passes between threads through concurrent
 * queues.
 */
public final class ScriptOperation<T> {
  private final Verb verb;

  /** The verb's wire name, followed by a waiter's ticket if it has one. */
  private final String verbText;

  private final String argument;
  private final String key;
  private final String lockName;
  private final String attemptName;
  private final Priority priority;
  private final boolean fair;
  private final boolean hasExpiryIndex;
  private final BiFunction<Object, ValidityLimit, T> decoder;
  private final CompletableFuture<T> result = new CompletableFuture<>();

  private int slot = HashSlots.NONE;
  private long submittedNanos;
  private boolean resent;
  private boolean executed;

  ScriptOperation(
      Verb verb,
      String verbText,
      String argument,
      String key,
      String lockName,
      String attemptName,
      Priority priority,
      boolean fair,
      boolean hasExpiryIndex,
      BiFunction<Object, ValidityLimit, T> decoder) {
    this.verb = verb;
    this.verbText = verbText;
    this.argument = argument;
    this.key = key;
    this.lockName = lockName;
    this.attemptName = attemptName;
    this.priority = priority;
    this.fair = fair;
    this.hasExpiryIndex = hasExpiryIndex;
    this.decoder = decoder;
  }

  public Verb.Effect getEffect() {
    return verb.getEffect();
  }

  /** Returns whether a data loss that precedes it must be detected before its reply is used. */
  public boolean dependsOnStoredHolders() {
    return verb == Verb.KEEP || getEffect() != Verb.Effect.RELEASE_OR_READ;
  }

  public Priority getPriority() {
    return priority;
  }

  /** Returns whether its lock is fair, so that the whole queue waits for each round trip. */
  public boolean isFair() {
    return fair;
  }

  public CompletableFuture<T> getResult() {
    return result;
  }

  /** Returns the lock's hash slot, which is computed on first use. */
  public int getSlot() {
    if (slot == HashSlots.NONE) {
      slot = HashSlots.getSlot(lockName);
    }
    return slot;
  }

  public long getSubmittedNanos() {
    return submittedNanos;
  }

  public void markSubmitted(long nowNanos) {
    submittedNanos = nowNanos;
  }

  /** Records a resend, and returns whether it is the first. */
  public boolean markResent() {
    boolean isFirstResend = !resent;
    resent = true;
    return isFirstResend;
  }

  /** Records that a server has executed it, even if the reply is not valid. */
  public void markExecuted() {
    executed = true;
  }

  /** Completes the result with the decoded reply of the operation at {@code index}. */
  public void complete(ScriptReply.Executed reply, int index, ValidityLimit limit) {
    try {
      result.complete(decoder.apply(reply.getRawReply(index), limit));
    } catch (RuntimeException e) {
      fail(StoreException.of(e));
    }
  }

  /** Returns whether the reply at {@code index} is that of a release that found no holder. */
  public boolean isHolderMissing(ScriptReply.Executed reply, int index) {
    return verb.isRelease() && reply.getRawReply(index).equals(0L);
  }

  /**
   * Returns the reply at {@code index} if this operation identifies a shard, and otherwise null.
   */
  public @Nullable String findShardId(ScriptReply.Executed reply, int index) {
    return verb == Verb.IDENTIFY ? (String) reply.getRawReply(index) : null;
  }

  /** Returns an operation that undoes the grant at {@code index}, or null if that is no grant. */
  public @Nullable ScriptOperation<Boolean> createRollback(ScriptReply.Executed reply, int index) {
    if ((verb != Verb.TRY && verb != Verb.WAIT)
        || !(ReplyDecoder.decodeAcquireReply(reply.getRawReply(index), ValidityLimit.NONE)
            instanceof AcquireReply.Granted granted)) {
      return null;
    }
    return new ScriptOperation<>(
        Verb.ROLLBACK,
        Verb.ROLLBACK.getWireName(),
        OperationFactory.encodeToken(granted.token()),
        key,
        lockName,
        attemptName,
        Priority.RELEASE,
        fair,
        hasExpiryIndex,
        ReplyDecoder::decodeBoolean);
  }

  /** Fails the result. Once it has been executed, the failure is never {@code NOT_EXECUTED}. */
  public void fail(StoreException failure) {
    result.completeExceptionally(
        executed && failure.getKind() == StoreException.Kind.NOT_EXECUTED
            ? failure.withKind(StoreException.Kind.UNCONFIRMED)
            : failure);
  }

  @Override
  public String toString() {
    return verb + " of " + quote(key);
  }

  boolean canShareRunWith(ScriptOperation<?> other) {
    return verbText.equals(other.verbText) && argument.equals(other.argument);
  }

  String getVerbText() {
    return verbText;
  }

  String getArgument() {
    return argument;
  }

  String getKey() {
    return key;
  }

  /** Returns the second key of the operation: the lock's queue, or the registry's joins. */
  String getAuxiliaryName(KeyLayout layout, int callSlot) {
    return verb == Verb.HEARTBEAT
        ? layout.getJoinsName(callSlot)
        : layout.getQueueName(key, callSlot);
  }

  String getLockName() {
    return lockName;
  }

  String getAttemptName() {
    return attemptName;
  }

  boolean hasExpiryIndex() {
    return hasExpiryIndex;
  }
}
