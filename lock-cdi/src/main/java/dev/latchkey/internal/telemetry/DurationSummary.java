package dev.latchkey.internal.telemetry;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

/**
 * A summary of {@code count} durations, in milliseconds. Percentiles are accurate to 1%. If {@code
 * count} is zero, so is every other component. The admin resource serializes this record.
 */
@Schema(name = "Times")
public record DurationSummary(
    long count, double total, double p50, double p95, double p99, double max) {}
