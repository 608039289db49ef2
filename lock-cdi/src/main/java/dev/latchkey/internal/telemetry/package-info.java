/**
 * Statistics, OpenTelemetry metrics and spans, the readiness check, and loss events. May import
 * {@code cdi} and its imports, OpenTelemetry, HdrHistogram, and MicroProfile Health and OpenAPI.
 */
@NullMarked
package dev.latchkey.internal.telemetry;

import org.jspecify.annotations.NullMarked;
