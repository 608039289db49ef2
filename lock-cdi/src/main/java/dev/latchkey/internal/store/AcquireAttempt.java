package dev.latchkey.internal.store;

/**
 * One waiter's attempt to acquire one key. Store operations are idempotent by {@code id}: a resent
 * acquire is the same grant, and a release never frees another attempt's.
 *
 * @param id unique within the engine; the store adds an instance ID to make it unique among nodes
 * @param startNanos when the caller began to wait, on the scheduler's clock
 */
public record AcquireAttempt(String key, long id, LockOptions options, long startNanos) {}
