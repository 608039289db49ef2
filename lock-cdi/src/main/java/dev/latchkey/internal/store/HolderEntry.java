package dev.latchkey.internal.store;

/**
 * What a store must have for a lock of this node. Times are on the scheduler's clock.
 *
 * @param kept whether the holder has finished, and {@code holdAtLeast} keeps the key taken
 */
public record HolderEntry(AcquireAttempt attempt, long grantNanos, long expiryNanos, boolean kept) {}
