package dev.latchkey.internal.config;

import java.time.Duration;

/**
 * A manager's configured durations.
 *
 * @param waitTimeout for a request that sets no {@code waitFor}
 * @param lease for a request that sets no lease
 * @param maxHold for a renewed request that sets no {@code maxHold}
 * @param maxValidity the longest outage of the store that a lock survives; zero for its whole lease
 * @param shutdownTimeout how long a shutdown waits for running holders
 */
public record LockDefaults(
    Duration waitTimeout,
    Duration lease,
    Duration maxHold,
    Duration maxValidity,
    Duration shutdownTimeout) {}
