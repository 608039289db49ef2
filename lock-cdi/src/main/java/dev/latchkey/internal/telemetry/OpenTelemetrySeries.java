package dev.latchkey.internal.telemetry;

import static java.util.Objects.requireNonNull;

import dev.latchkey.internal.engine.AcquireStatus;
import dev.latchkey.internal.engine.LockEventListener;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** One key template's metrics and spans. Attributes are built once, not per event. Thread-safe. */
final class OpenTelemetrySeries implements TelemetryExporter.Series {
  private static final AttributeKey<String> MANAGER = AttributeKey.stringKey("lock.manager");
  private static final AttributeKey<String> TEMPLATE = AttributeKey.stringKey("lock.template");
  private static final AttributeKey<String> OUTCOME = AttributeKey.stringKey("lock.outcome");
  private static final AttributeKey<Long> KEY_COUNT = AttributeKey.longKey("lock.keys");

  /** The instruments that all series share. */
  record Instruments(
      Tracer tracer,
      DoubleHistogram waitHistogram,
      DoubleHistogram holdHistogram,
      LongCounter busyCounter,
      LongCounter unavailableCounter,
      LongCounter lostCounter) {}

  private final Instruments instruments;
  private final Attributes attributes;
  private final LongSupplier heldCount;
  private final LongSupplier waitingCount;
  private final String spanName;
  private final Map<AcquireStatus, Attributes> attributesByStatus =
      new EnumMap<>(AcquireStatus.class);

  OpenTelemetrySeries(
      Instruments instruments,
      String managerName,
      String template,
      LongSupplier heldCount,
      LongSupplier waitingCount) {
    this.instruments = instruments;
    this.attributes = Attributes.of(MANAGER, managerName, TEMPLATE, template);
    this.heldCount = heldCount;
    this.waitingCount = waitingCount;
    this.spanName = "lock " + template;
    for (AcquireStatus status : AcquireStatus.values()) {
      attributesByStatus.put(
          status, attributes.toBuilder().put(OUTCOME, status.getLabel()).build());
    }
    // Export 0 first: an alert on an increase misses a counter whose first sample is 1.
    instruments.busyCounter().add(0, attributes);
    instruments.unavailableCounter().add(0, attributes);
    instruments.lostCounter().add(0, attributes);
  }

  @Override
  public void recordWait(AcquireStatus status, long waitedNanos) {
    instruments.waitHistogram().record(waitedNanos / 1e6, getOutcomeAttributes(status));
  }

  @Override
  public void recordHold(long heldNanos) {
    instruments.holdHistogram().record(heldNanos / 1e6, attributes);
  }

  @Override
  public void recordBusy() {
    instruments.busyCounter().add(1, attributes);
  }

  @Override
  public void recordUnavailable() {
    instruments.unavailableCounter().add(1, attributes);
  }

  @Override
  public void recordLoss() {
    instruments.lostCounter().add(1, attributes);
  }

  @Override
  public LockEventListener.Trace startTrace(int keyCount) {
    Span span =
        instruments
            .tracer()
            .spanBuilder(spanName)
            .setAttribute(KEY_COUNT, (long) keyCount)
            .startSpan();
    return status -> {
      // The exception is not recorded, since its message contains the key.
      span.setAllAttributes(getOutcomeAttributes(status));
      if (status == AcquireStatus.UNAVAILABLE
          || status == AcquireStatus.PERMIT_MISMATCH
          || status == AcquireStatus.INTERNAL_ERROR) {
        span.setStatus(StatusCode.ERROR);
      }
      span.end();
    };
  }

  Attributes getAttributes() {
    return attributes;
  }

  long getHeldCount() {
    return heldCount.getAsLong();
  }

  long getWaitingCount() {
    return waitingCount.getAsLong();
  }

  private Attributes getOutcomeAttributes(AcquireStatus status) {
    return requireNonNull(attributesByStatus.get(status));
  }
}
