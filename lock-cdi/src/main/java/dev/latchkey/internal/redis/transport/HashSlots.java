package dev.latchkey.internal.redis.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.redisson.connection.CRC16;

/**
 * Computes Redis Cluster hash slots. Redisson's result is wrong for a key that has a closing brace
 * before its first opening brace.
 */
public final class HashSlots {
  public static final int COUNT = 16_384;

  /** The slot of every key on a server that does not enforce slots. */
  public static final int NONE = -1;

  private HashSlots() {}

  /** Returns the slot of the Redis key {@code name}. */
  public static int getSlot(String name) {
    int tagStart = name.indexOf('{');
    int tagEnd = tagStart < 0 ? -1 : name.indexOf('}', tagStart);
    String hashed = tagEnd > tagStart + 1 ? name.substring(tagStart + 1, tagEnd) : name;
    return CRC16.crc16(hashed.getBytes(UTF_8)) % COUNT;
  }

  /** Returns the hash tag of a slot: the lowest number that hashes to it, in braces. */
  public static String getHashTag(int slot) {
    return "{" + Tags.NUMBERS[slot] + "}";
  }

  /** Initialized on first use, so only where slots are enforced. */
  private static final class Tags {
    static final int[] NUMBERS = new int[COUNT];

    static {
      for (int number = 1, missingCount = COUNT; missingCount > 0; number++) {
        int slot = getSlot(Integer.toString(number));
        if (NUMBERS[slot] == 0) {
          NUMBERS[slot] = number;
          missingCount--;
        }
      }
    }
  }
}
