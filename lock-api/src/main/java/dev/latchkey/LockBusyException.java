package dev.latchkey;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown if a key is still held by another caller when the wait timeout elapses. The locked code
 * did not run.
 */
public class LockBusyException extends LockException {
  private static final long serialVersionUID = 1L;

  private final String key;
  private final Duration waited;
  private final @Nullable String holder;
  private final @Nullable Instant heldSince;

  /**
   * Creates an exception.
   *
   * @param message the detail message
   * @param key the key that could not be acquired
   * @param waited how long the caller waited
   * @param holder the holder's node and method, or null if unknown
   * @param heldSince when the holder acquired the key, or null if unknown
   */
  public LockBusyException(
      String message,
      String key,
      Duration waited,
      @Nullable String holder,
      @Nullable Instant heldSince) {
    super(message);
    this.key = key;
    this.waited = waited;
    this.holder = holder;
    this.heldSince = heldSince;
  }

  /** Returns the key that could not be acquired. */
  public String key() {
    return key;
  }

  /** Returns how long the caller waited. */
  public Duration waited() {
    return waited;
  }

  /** Returns the holder's node and method, or empty if unknown. */
  public Optional<String> holder() {
    return Optional.ofNullable(holder);
  }

  /** Returns when the holder acquired the key, or empty if unknown. */
  public Optional<Instant> heldSince() {
    return Optional.ofNullable(heldSince);
  }
}
