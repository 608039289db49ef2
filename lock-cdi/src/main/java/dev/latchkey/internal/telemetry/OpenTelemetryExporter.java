package dev.latchkey.internal.telemetry;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableLongGauge;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/**
 * Exports to the runtime's OpenTelemetry. Thread-safe. It uses only API 1.29, Payara's version,
 * which cannot set bucket boundaries. Durations are in milliseconds to suit the default ones.
 */
final class OpenTelemetryExporter implements TelemetryExporter {
  private static final String INSTRUMENTATION_SCOPE = "dev.latchkey";

  private final Queue<OpenTelemetrySeries> allSeries = new ConcurrentLinkedQueue<>();
  private final Meter meter;
  private final OpenTelemetrySeries.Instruments instruments;
  private final List<ObservableLongGauge> gauges;

  OpenTelemetryExporter(OpenTelemetry openTelemetry) {
    meter = openTelemetry.getMeter(INSTRUMENTATION_SCOPE);
    instruments =
        new OpenTelemetrySeries.Instruments(
            openTelemetry.getTracer(INSTRUMENTATION_SCOPE),
            createHistogram("latchkey.wait", "How long calls waited for their locks"),
            createHistogram("latchkey.hold", "How long keys were held"),
            createCounter("latchkey.busy", "{call}", "Calls that found a key busy"),
            createCounter("latchkey.unavailable", "{call}", "Calls that the store could not serve"),
            createCounter("latchkey.lost", "{key}", "Keys that were lost or revoked while held"));
    gauges =
        List.of(
            createGauge(
                "latchkey.held", "{key}", "Keys that are held", OpenTelemetrySeries::getHeldCount),
            createGauge(
                "latchkey.waiting",
                "{call}",
                "Calls that are waiting",
                OpenTelemetrySeries::getWaitingCount));
  }

  static TelemetryExporter of(BeanManager beanManager) {
    Instance<OpenTelemetry> openTelemetry =
        beanManager.createInstance().select(OpenTelemetry.class);
    return openTelemetry.isResolvable() ? new OpenTelemetryExporter(openTelemetry.get()) : NONE;
  }

  @Override
  public Series createSeries(
      String managerName, String template, LongSupplier heldCount, LongSupplier waitingCount) {
    OpenTelemetrySeries series =
        new OpenTelemetrySeries(
            instruments,
            managerName.isEmpty() ? "(default)" : managerName,
            template,
            heldCount,
            waitingCount);
    allSeries.add(series);
    return series;
  }

  @Override
  public void close() {
    gauges.forEach(ObservableLongGauge::close);
  }

  private DoubleHistogram createHistogram(String name, String description) {
    return meter.histogramBuilder(name).setUnit("ms").setDescription(description).build();
  }

  private LongCounter createCounter(String name, String unit, String description) {
    return meter.counterBuilder(name).setUnit(unit).setDescription(description).build();
  }

  private ObservableLongGauge createGauge(
      String name,
      String unit,
      String description,
      ToLongFunction<OpenTelemetrySeries> valueFunction) {
    return meter
        .gaugeBuilder(name)
        .setUnit(unit)
        .setDescription(description)
        .ofLongs()
        .buildWithCallback(
            measurement ->
                allSeries.forEach(
                    series ->
                        measurement.record(
                            valueFunction.applyAsLong(series), series.getAttributes())));
  }
}
