package dev.latchkey;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys and options of a lock acquisition. Immutable: each method that sets an option returns a
 * modified copy. Options that are not set default to the manager's configuration.
 *
 * <pre>{@code
 * LockRequest request = LockRequest.of("order:" + orderId).waitFor(Duration.ofSeconds(2)).fair();
 * }</pre>
 *
 * <p>An invalid value throws {@link IllegalArgumentException} when it is set. An unsupported
 * combination, such as {@link #shared} with {@link #permits}, throws it when the request is used.
 */
public final class LockRequest {
  /** The maximum length of a key, in bytes of UTF-8. */
  public static final int MAX_KEY_BYTES = 1_024;

  /** The maximum number of distinct keys in one request. */
  public static final int MAX_KEYS = 10_000;

  /** The minimum value of {@link #lease} and {@link #maxHold}. */
  public static final Duration MIN_LEASE = Duration.ofMillis(10);

  private final List<String> keys;
  private final @Nullable Duration waitFor;
  private final @Nullable Duration lease;
  private final boolean renew;
  private final @Nullable Duration maxHold;
  private final LockMode mode;
  private final int permits;
  private final boolean fair;
  private final Duration holdAtLeast;
  private final @Nullable String template;

  private LockRequest(
      List<String> keys,
      @Nullable Duration waitFor,
      @Nullable Duration lease,
      boolean renew,
      @Nullable Duration maxHold,
      LockMode mode,
      int permits,
      boolean fair,
      Duration holdAtLeast,
      @Nullable String template) {
    this.keys = keys;
    this.waitFor = waitFor;
    this.lease = lease;
    this.renew = renew;
    this.maxHold = maxHold;
    this.mode = mode;
    this.permits = permits;
    this.fair = fair;
    this.holdAtLeast = holdAtLeast;
    this.template = template;
  }

  /**
   * Creates a request for an exclusive lock on {@code keys}. Either all are acquired, or none.
   *
   * @param keys from 1 to {@link #MAX_KEYS} distinct keys; their order and duplicates are ignored
   * @throws IllegalArgumentException if there are no keys or too many, or if a key is null, empty,
   *     longer than {@link #MAX_KEY_BYTES} or contains an unpaired surrogate
   */
  public static LockRequest of(String... keys) {
    if (keys.length == 0) {
      throw new IllegalArgumentException("A lock request needs at least one key.");
    }
    return of(Arrays.asList(keys));
  }

  /**
   * Like {@link #of(String...)}, but {@code keys} may be empty. Such a request locks nothing, and
   * is always granted.
   */
  public static LockRequest of(Collection<String> keys) {
    return new LockRequest(
        KeyValidator.normalizeKeys(keys),
        null,
        null,
        true,
        null,
        LockMode.EXCLUSIVE,
        1,
        false,
        Duration.ZERO,
        null);
  }

  /**
   * Sets the timeout for acquiring all keys. Zero does not wait for a busy key. Defaults to {@code
   * lock.wait}.
   *
   * @throws IllegalArgumentException if {@code timeout} is negative
   */
  public LockRequest waitFor(Duration timeout) {
    requireAtLeast(Duration.ZERO, "waitFor", timeout);
    return new LockRequest(
        keys, timeout, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /** Sets no timeout: the caller waits indefinitely, even while the store is unreachable. */
  public LockRequest waitForever() {
    return waitFor(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Sets the time after which the lock expires unless it is renewed, for example because the
   * holder's node crashed. Defaults to {@code lock.lease}.
   *
   * @throws IllegalArgumentException if {@code lease} is less than {@link #MIN_LEASE}
   */
  public LockRequest lease(Duration lease) {
    requireAtLeast(MIN_LEASE, "lease", lease);
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /**
   * Sets whether the lease is renewed automatically, which is the default. If false, the lock
   * expires at the end of the lease, even if it has not been released.
   */
  public LockRequest renew(boolean renew) {
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /**
   * Sets the maximum hold time. When it elapses, the lock is lost and the key is freed. A warning
   * is logged after half of it. Defaults to {@code lock.max-hold}, or to no limit if the lease is
   * not renewed.
   *
   * @throws IllegalArgumentException if {@code maxHold} is less than {@link #MIN_LEASE}
   */
  public LockRequest maxHold(Duration maxHold) {
    requireAtLeast(MIN_LEASE, "maxHold", maxHold);
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /** Sets the mode to {@link LockMode#SHARED}, a read lock. */
  public LockRequest shared() {
    return new LockRequest(
        keys,
        waitFor,
        lease,
        renew,
        maxHold,
        LockMode.SHARED,
        permits,
        fair,
        holdAtLeast,
        template);
  }

  /**
   * Sets the maximum number of concurrent holders. A value above 1 makes the lock a semaphore, of
   * which this request acquires one permit. All callers of a key must specify the same value. A
   * quorum does not support semaphores.
   *
   * @throws IllegalArgumentException if {@code permits} is less than 1
   */
  public LockRequest permits(int permits) {
    if (permits < 1) {
      throw new IllegalArgumentException("permits must be 1 or more, but is " + permits + ".");
    }
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /**
   * Makes the caller acquire the lock in order of arrival, across nodes. Not supported with a
   * quorum.
   */
  public LockRequest fair() {
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, true, holdAtLeast, template);
  }

  /**
   * Sets the minimum hold time, measured from the grant. After a successful call the keys stay
   * locked for the rest of this time. The wait timeout then defaults to zero. Only for exclusive
   * locks with one permit.
   *
   * @throws IllegalArgumentException if {@code holdAtLeast} is negative
   */
  public LockRequest holdAtLeast(Duration holdAtLeast) {
    requireAtLeast(Duration.ZERO, "holdAtLeast", holdAtLeast);
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /**
   * Sets the label under which statistics, metrics and traces group this request. It has no effect
   * on locking.
   *
   * @param template a constant such as {@code "order:{userId}"}, never the key itself: a manager
   *     distinguishes only the first 100 templates
   * @throws IllegalArgumentException if {@code template} is blank or longer than 1,024 characters
   */
  public LockRequest template(String template) {
    if (requireNonNull(template, "template").isBlank() || template.length() > MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "template must not be blank or longer than "
              + MAX_KEY_BYTES
              + " characters, but has length "
              + template.length()
              + ".");
    }
    return new LockRequest(
        keys, waitFor, lease, renew, maxHold, mode, permits, fair, holdAtLeast, template);
  }

  /** Returns the distinct keys, sorted. */
  public List<String> getKeys() {
    return keys;
  }

  /** Returns the wait timeout, or empty if it is not set. */
  public Optional<Duration> getWaitFor() {
    return Optional.ofNullable(waitFor);
  }

  /** Returns the lease, or empty if it is not set. */
  public Optional<Duration> getLease() {
    return Optional.ofNullable(lease);
  }

  /** Returns whether the lease is renewed automatically. */
  public boolean isRenewed() {
    return renew;
  }

  /** Returns the maximum hold time, or empty if it is not set. */
  public Optional<Duration> getMaxHold() {
    return Optional.ofNullable(maxHold);
  }

  /** Returns whether the lock is exclusive or shared. */
  public LockMode getMode() {
    return mode;
  }

  /** Returns the number of permits; 1 unless this is a semaphore. */
  public int getPermits() {
    return permits;
  }

  /** Returns whether the caller acquires the lock in order of arrival. */
  public boolean isFair() {
    return fair;
  }

  /** Returns the minimum hold time; zero if there is none. */
  public Duration getHoldAtLeast() {
    return holdAtLeast;
  }

  /** Returns the template, or empty if it is not set. */
  public Optional<String> getTemplate() {
    return Optional.ofNullable(template);
  }

  private static void requireAtLeast(Duration minimum, String name, Duration value) {
    if (requireNonNull(value, name).compareTo(minimum) < 0) {
      throw new IllegalArgumentException(
          name + " must be at least " + minimum.toMillis() + "ms, but is " + value + ".");
    }
  }
}
