package dev.latchkey.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;

/** The quantities to buy, by product ID. */
public record Cart(SortedMap<Long, Integer> quantities) {
  public Set<Long> productIds() {
    return quantities.keySet();
  }

  /** A fixed-length hash of {@code quantities}, for use in a lock key. */
  public UUID fingerprint() {
    return UUID.nameUUIDFromBytes(quantities.toString().getBytes(UTF_8));
  }
}
