package dev.latchkey;

/**
 * The CDI event for a lock that was lost or revoked. It is fired once per key, on the holder's
 * node, to both {@code @Observes} and {@code @ObservesAsync} methods. Neither the holder nor the
 * lock manager waits for the observers.
 *
 * @param manager the manager's name; empty for the default manager
 * @param key the key, which may contain user input
 * @param template the key template of the annotation, or {@link LockRequest#template}
 * @param method the class and name of the {@link Locked} method; empty for a {@link LockManager}
 *     call
 * @param token the fencing token of the lost lock
 * @param reason a human-readable description of the cause
 */
public record LockLostEvent(
    String manager, String key, String template, String method, long token, String reason) {}
