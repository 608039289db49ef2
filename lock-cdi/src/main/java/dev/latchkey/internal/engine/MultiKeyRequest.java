package dev.latchkey.internal.engine;

import static dev.latchkey.internal.util.MessageFormatter.quote;

import dev.latchkey.LockRequest;
import dev.latchkey.internal.store.LockOptions;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The keys of one call.
 *
 * @param keyRequests distinct, in {@link KeyRequest#ACQUISITION_ORDER}
 * @param waitNanos one timeout for all of them
 * @param hasDefaultWait whether the call sets no {@code waitFor}
 */
public record MultiKeyRequest(List<KeyRequest> keyRequests, long waitNanos, boolean hasDefaultWait) {
  /** Returns a request for {@code otherKeyRequests} with the same wait. */
  public MultiKeyRequest withKeys(List<KeyRequest> otherKeyRequests) {
    return new MultiKeyRequest(otherKeyRequests, waitNanos, hasDefaultWait);
  }
  /**
   * Combines two requests under the shorter timeout. A key that is in both is requested once, with
   * options that satisfy both.
   *
   * @throws IllegalArgumentException if they give one key different permits, or have too many keys
   */
  public MultiKeyRequest merge(MultiKeyRequest other) {
    SortedMap<KeyRequest, KeyRequest> merged = new TreeMap<>(KeyRequest.ACQUISITION_ORDER);
    Stream.concat(keyRequests.stream(), other.keyRequests.stream())
        .forEach(request -> merged.merge(request, request, MultiKeyRequest::mergeOptions));
    if (merged.size() > LockRequest.MAX_KEYS) {
      throw new IllegalArgumentException(
          "A call takes at most "
              + LockRequest.MAX_KEYS
              + " keys, but this one has "
              + merged.size()
              + ".");
    }
    return new MultiKeyRequest(List.copyOf(merged.values()), Math.min(waitNanos, other.waitNanos), hasDefaultWait && other.hasDefaultWait);
  }

  private static KeyRequest mergeOptions(KeyRequest firstRequest, KeyRequest secondRequest) {
    LockOptions first = firstRequest.options();
    LockOptions second = secondRequest.options();
    if (first.hasPermitMismatch(second.maxHolders())) {
      throw new IllegalArgumentException(
          "One call requests lock "
              + quote(firstRequest.key())
              + " both as "
              + LockOptions.describeKind(first.maxHolders())
              + " and as "
              + LockOptions.describeKind(second.maxHolders())
              + ".");
    }
    return new KeyRequest(
        firstRequest.engine(),
        firstRequest.key(),
        new LockOptions(
            Math.max(first.maxHolders(), second.maxHolders()),
            first.fair() || second.fair(),
            Math.max(first.leaseNanos(), second.leaseNanos()),
            first.renew() || second.renew(),
            Math.min(first.maxHoldNanos(), second.maxHoldNanos()),
            Math.max(first.holdAtLeastNanos(), second.holdAtLeastNanos()),
            first.origin(),
            first.template()));
  }
}
