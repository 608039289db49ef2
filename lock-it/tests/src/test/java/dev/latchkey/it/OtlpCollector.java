package dev.latchkey.it;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** An OTLP receiver on loopback that stores all spans and the latest metrics. Thread-safe. */
final class OtlpCollector implements AutoCloseable {
  private static final String INSTRUMENTATION_SCOPE = "dev.latchkey";

  private final List<Span> spans = new CopyOnWriteArrayList<>();
  private final Map<String, Metric> metrics = new ConcurrentHashMap<>();

  private final HttpServer server;

  OtlpCollector() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handleExport(
                exchange.getRequestURI().getPath(), exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
  }

  /** Returns the environment that enables telemetry and exports it to this collector. */
  Map<String, String> createEnvironment(ContainerType container) {
    boolean quarkus = container.isQuarkus();
    String prefix = quarkus ? "QUARKUS_OTEL_" : "OTEL_";
    Map<String, String> environment = new HashMap<>();
    environment.put(prefix + "SDK_DISABLED", "false");
    environment.put(prefix + "EXPORTER_OTLP_PROTOCOL", "http/protobuf");
    environment.put(
        prefix + "EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:" + server.getAddress().getPort());
    environment.put(prefix + "METRIC_EXPORT_INTERVAL", "300ms");
    environment.put(prefix + "BSP_SCHEDULE_DELAY", "100ms");
    if (!quarkus) {
      environment.put("OTEL_METRICS_EXPORTER", "otlp");
    }
    return environment;
  }

  List<Span> getSpans() {
    return spans;
  }

  /** Returns the latest export of the metric {@code name}, or an empty metric. */
  Metric getMetric(String name) {
    return metrics.getOrDefault(name, Metric.getDefaultInstance());
  }

  /** Returns a metric's values, or a histogram's counts, by their tags. */
  Map<Map<String, String>, Long> getDataPoints(String name) {
    Metric metric = getMetric(name);
    Map<Map<String, String>, Long> points = new HashMap<>();
    (metric.hasSum() ? metric.getSum().getDataPointsList() : metric.getGauge().getDataPointsList())
        .forEach(point -> points.put(toTagMap(point.getAttributesList()), point.getAsInt()));
    metric
        .getHistogram()
        .getDataPointsList()
        .forEach(point -> points.put(toTagMap(point.getAttributesList()), point.getCount()));
    return points;
  }

  static Map<String, String> toTagMap(List<KeyValue> attributes) {
    return attributes.stream()
        .collect(Collectors.toMap(KeyValue::getKey, tag -> formatValue(tag.getValue())));
  }

  private static String formatValue(AnyValue value) {
    return value.hasIntValue() ? Long.toString(value.getIntValue()) : value.getStringValue();
  }

  private void handleExport(String path, byte[] body) throws IOException {
    if (path.equals("/v1/traces")) {
      ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
          .flatMap(resource -> resource.getScopeSpansList().stream())
          .forEach(scope -> spans.addAll(scope.getSpansList()));
    } else if (path.equals("/v1/metrics")) {
      ExportMetricsServiceRequest.parseFrom(body).getResourceMetricsList().stream()
          .flatMap(resource -> resource.getScopeMetricsList().stream())
          .filter(scope -> scope.getScope().getName().equals(INSTRUMENTATION_SCOPE))
          .flatMap(scope -> scope.getMetricsList().stream())
          .forEach(metric -> metrics.put(metric.getName(), metric));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
