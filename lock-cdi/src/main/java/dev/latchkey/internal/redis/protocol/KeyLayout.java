package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.redis.transport.HashSlots;
import dev.latchkey.internal.store.AcquireAttempt;
import dev.latchkey.internal.store.LockSnapshot;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of keys, channels and attempts in layout version 1.
 *
 * <p>The lock on a key is stored at the prefix plus that key. Auxiliary keys have {@link
 * #AUXILIARY_MARKER} after the prefix, and a user's key that starts with that character has it
 * doubled, so the two never collide. Where the server enforces slots, a hash tag follows that
 * character.
 */
public final class KeyLayout {
  private static final String AUXILIARY_MARKER = "\u0001";
  private static final int MAX_UNINDEXED_PERMITS = 32;

  private static final Pattern QUEUE_NAME = Pattern.compile("(?s)(?:\\{\\d+})?queue:(.+)");

  /** A holder's or waiter's name, parsed. */
  record AttemptId(
      String attemptName,
      int maxHolders,
      boolean fair,
      String instanceId,
      long id,
      LockSnapshot.State state) {}

  /** A name in Redis that shows a key to be in use: its lock, or its queue. */
  public record ScannedKey(String name, String key, boolean isQueue) {}

  /** Matches the hash fields that {@link #formatAttemptName} produces. */
  static final String HOLDER_FIELD_PATTERN = "v[0-9]*:[0-9]*:[fu]:*";

  private final String prefix;
  private final String auxiliaryPrefix;
  private final String instanceId;

  /**
   * Creates the layout of a new manager instance.
   *
   * @param registers whether it takes part in recovery, which the script tells by its instance ID
   */
  public KeyLayout(String prefix, boolean registers) {
    this.instanceId =
        (registers ? "R" : "") + Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX);
    this.prefix = prefix;
    this.auxiliaryPrefix = prefix + AUXILIARY_MARKER;
  }

  public boolean hasPrefix() {
    return !prefix.isEmpty();
  }

  /** Returns the slot of all keys, if the prefix has a hash tag. */
  public OptionalInt getFixedSlot() {
    return prefix.contains("{") ? OptionalInt.of(HashSlots.getSlot(prefix)) : OptionalInt.empty();
  }

  public String getMetadataName(int slot) {
    return auxiliaryPrefix + getHashTag(slot) + "store";
  }

  String getSessionsName(int slot) {
    return auxiliaryPrefix + getHashTag(slot) + "sessions";
  }

  String getJoinsName(int slot) {
    return auxiliaryPrefix + getHashTag(slot) + "joins";
  }

  /** Returns the hash slot of the lock on {@code key}. */
  public int getSlot(String key) {
    return HashSlots.getSlot(getLockName(key));
  }

  /**
   * Returns a name that is never written. The slots of 0 and 1 differ, unless all keys share one.
   */
  String getProbeName(int number) {
    return auxiliaryPrefix + "{" + number + "}probe";
  }

  String getLockName(String key) {
    return key.startsWith(AUXILIARY_MARKER) ? prefix + AUXILIARY_MARKER + key : prefix + key;
  }

  /** Returns whether a semaphore is too large for the script to read all its holders at once. */
  static boolean needsExpiryIndex(int maxHolders) {
    return maxHolders > MAX_UNINDEXED_PERMITS;
  }

  String getExpiryIndexName(String key, int slot) {
    return auxiliaryPrefix + getHashTag(slot) + "expiry:" + key;
  }

  String getQueueName(String key, int slot) {
    return auxiliaryPrefix + getHashTag(slot) + "queue:" + key;
  }

  /**
   * Returns a SCAN pattern for at least the locks and queues of the keys that start with {@code
   * keyPrefix}.
   */
  String createScanPattern(String keyPrefix) {
    return escapeGlob(prefix) + "*" + (keyPrefix.isEmpty() ? "" : escapeGlob(keyPrefix) + "*");
  }

  /** Returns the key that a name under the prefix belongs to, if any. */
  Optional<ScannedKey> parseScannedName(String name) {
    if (!name.startsWith(auxiliaryPrefix)) {
      return Optional.of(new ScannedKey(name, name.substring(prefix.length()), false))
          .filter(scanned -> !scanned.key.isEmpty());
    }
    String suffix = name.substring(auxiliaryPrefix.length());
    Matcher queue = QUEUE_NAME.matcher(suffix);
    return suffix.startsWith(AUXILIARY_MARKER)
        ? Optional.of(new ScannedKey(name, suffix, false))
        : queue.matches()
            ? Optional.of(new ScannedKey(name, queue.group(1), true))
            : Optional.empty();
  }

  public String getInstanceId() {
    return instanceId;
  }

  String getChannelPrefix() {
    return prefix + "wake:";
  }

  /** Returns the channel on which the manager {@code instanceId} receives messages. */
  public String getChannel(String instanceId) {
    return getChannelPrefix() + instanceId;
  }

  String formatAttemptName(AcquireAttempt attempt) {
    return "v1:"
        + attempt.options().maxHolders()
        + (attempt.options().fair() ? ":f:" : ":u:")
        + instanceId
        + ":"
        + attempt.id();
  }

  static AttemptId parseAttemptName(String name) {
    String[] parts = name.split(":", 6);
    return new AttemptId(
        String.join(":", Arrays.copyOf(parts, 5)),
        Integer.parseInt(parts[1]),
        parts[2].equals("f"),
        parts[3],
        Long.parseLong(parts[4]),
        parts.length == 5
            ? LockSnapshot.State.HELD
            : Arrays.stream(LockSnapshot.State.values())
                .filter(state -> state.getLabel().equals(parts[5]))
                .findAny()
                .orElseThrow());
  }

  private static String escapeGlob(String text) {
    return text.replaceAll("[*?\\[\\]\\\\]", "\\\\$0");
  }

  private static String getHashTag(int slot) {
    return slot == HashSlots.NONE ? "" : HashSlots.getHashTag(slot);
  }

  /** Returns whether a channel message is JSON from another node, and not a wake-up. */
  public static boolean isNodeMessage(String message) {
    return message.startsWith("{");
  }

  /** Returns whether a channel message asks for a heartbeat, because the registry has changed. */
  public static boolean isHeartbeatRequest(String message) {
    return message.equals("heartbeat");
  }

  /** Returns the attempt ID in a wake-up message, which is the attempt's name. */
  public static long parseWakeUp(String name) {
    return Long.parseLong(name, name.lastIndexOf(':') + 1, name.length(), 10);
  }
}
