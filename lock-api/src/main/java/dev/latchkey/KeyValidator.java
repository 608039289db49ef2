package dev.latchkey;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Validates lock keys. Messages never contain a key, which may be sensitive user input. */
final class KeyValidator {
  private KeyValidator() {}

  /** Validates {@code keys}, and returns them sorted and without duplicates. */
  static List<String> normalizeKeys(Collection<String> keys) {
    if (keys.size() == 1) {
      return List.of(validateKey(keys.iterator().next()));
    }
    Set<String> distinctKeys = new TreeSet<>();
    for (String key : keys) {
      distinctKeys.add(validateKey(key));
      if (distinctKeys.size() > LockRequest.MAX_KEYS) {
        throw new IllegalArgumentException(
            "A lock request must have at most "
                + LockRequest.MAX_KEYS
                + " keys, but has "
                + keys.size()
                + ". Use one coarser key instead.");
      }
    }
    return List.copyOf(distinctKeys);
  }

  private static String validateKey(@Nullable String key) {
    if (key == null || key.isEmpty()) {
      throw new IllegalArgumentException("A lock key must not be null or empty.");
    }
    // A char encodes to at most 3 bytes, so most keys need not be encoded.
    if (key.length() > LockRequest.MAX_KEY_BYTES / 3
        && (key.length() > LockRequest.MAX_KEY_BYTES
            || key.getBytes(UTF_8).length > LockRequest.MAX_KEY_BYTES)) {
      throw new IllegalArgumentException(
          "A lock key must be at most "
              + LockRequest.MAX_KEY_BYTES
              + " bytes of UTF-8, but this one is longer ("
              + key.length()
              + " characters). Use a hash of the key instead.");
    }
    // UTF-8 encodes every unpaired surrogate as '?', so different keys would share a lock.
    for (int i = 0; i < key.length(); i++) {
      if (Character.isSurrogate(key.charAt(i)) && Character.isBmpCodePoint(key.codePointAt(i++))) {
        throw new IllegalArgumentException(
            "A lock key must be valid Unicode, but has an unpaired surrogate at index "
                + (i - 1)
                + ".");
      }
    }
    return key;
  }
}
