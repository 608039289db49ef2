package dev.latchkey.bench.load;

/**
 * The durations of the warm-up and of the measurement that follows it.
 *
 * @param adaptiveWarmUp whether the warm-up ends early once the JIT compiler is idle
 */
public record TimingConfig(
    double warmUpSeconds, boolean adaptiveWarmUp, double measurementSeconds) {}
