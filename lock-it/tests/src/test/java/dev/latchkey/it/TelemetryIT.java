package dev.latchkey.it;

import static dev.latchkey.it.TelemetryAssertions.createTags;
import static dev.latchkey.it.TelemetryAssertions.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.fixtures.RedisServer;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The metrics and spans that each runtime exports. Keys contain "secret", which no export may. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TelemetryIT {
  private static final String ADMIN_TOKEN = "0123456789abcdef-telemetry";
  private static final List<ContainerType> RUNTIMES =
      List.of(ContainerType.QUARKUS_FULL, ContainerType.PAYARA);

  @AutoClose private static final RedisServer REDIS = new RedisServer();

  /** The library rejects this eviction policy, so the manager that uses it is unavailable. */
  @AutoClose
  private static final RedisServer EVICTING_REDIS =
      new RedisServer("--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru");

  private static final ApplicationGroup APPLICATIONS = new ApplicationGroup();
  private static final Map<ContainerType, OtlpCollector> COLLECTORS =
      new EnumMap<>(ContainerType.class);

  private ApplicationProcess application;
  private OtlpCollector collector;
  private TelemetryAssertions telemetry;

  @BeforeAll
  static void startApplications() throws IOException {
    for (ContainerType container : RUNTIMES) {
      COLLECTORS.put(container, new OtlpCollector());
      Map<String, String> environment =
          ApplicationProcess.createEnvironment(
              REDIS,
              "LOCK_MANAGERS_OBSERVER_REDIS_ADDRESS",
              EVICTING_REDIS.getAddress(),
              "LOCK_ADMIN_TOKEN",
              ADMIN_TOKEN);
      environment.putAll(COLLECTORS.get(container).createEnvironment(container));
      APPLICATIONS.launch(container, environment);
    }
    APPLICATIONS.awaitStartup();
  }

  @AfterAll
  static void stopApplications() {
    APPLICATIONS.close();
    COLLECTORS.values().forEach(OtlpCollector::close);
  }

  @ParameterizedTest
  @FieldSource("RUNTIMES")
  void asynchronousWaitExportsGaugesHistogramsAndSpan(ContainerType container) {
    selectContainer(container);
    String template = "locked:{async}";
    sendPost("held/secret-1");
    var waiter = application.sendRequestAsync("POST", "telemetry/async/secret-1");
    telemetry.assertMetricValue("latchkey.held", createTags("(unnamed)"), 1);
    telemetry.assertMetricValue("latchkey.waiting", createTags(template), 1);

    application.sendRequest("DELETE", "held/secret-1");

    assertThat(waiter.join().body()).isEqualTo("ran");
    telemetry.assertMetricValue("latchkey.wait", createTags(template, "granted"), 1);
    telemetry.assertMetricValue("latchkey.hold", createTags(template), 1);
    telemetry.assertMetricValue("latchkey.waiting", createTags(template), 0);
    telemetry.assertMetricValue("latchkey.held", createTags(template), 0);
    telemetry.assertMetricValue("latchkey.held", createTags("(unnamed)"), 0);
    telemetry.assertMetricValue("latchkey.lost", createTags(template), 0);
    Span span = telemetry.awaitChildSpanOfRequest(createTags(template, "granted"), 1);
    HistogramDataPoint waitHistogram =
        collector.getMetric("latchkey.wait").getHistogram().getDataPointsList().stream()
            .filter(
                point -> OtlpCollector.toTagMap(point.getAttributesList()).containsValue(template))
            .findAny()
            .orElseThrow();
    double spanMillis = (span.getEndTimeUnixNano() - span.getStartTimeUnixNano()) / 1e6;
    assertThat(collector.getMetric("latchkey.wait").getUnit()).isEqualTo("ms");
    assertThat(waitHistogram.getSum()).isBetween(spanMillis / 100, spanMillis * 100);
    assertThat(waitHistogram.getExplicitBoundsList()).contains(5.0, 100.0, 10_000.0);
  }

  @ParameterizedTest
  @FieldSource("RUNTIMES")
  void skippedCallCountsAsBusyUnderTemplateOfContendedKey(ContainerType container) {
    selectContainer(container);
    sendPost("held/secret-2");

    sendPost("telemetry/pair/secret-2");
    application.sendRequest("DELETE", "held/secret-2");

    telemetry.assertMetricValue("latchkey.busy", createTags("locked:{pair}"), 1);
    telemetry.assertMetricValue("latchkey.busy", createTags("free:{pair}"), 0);
    telemetry.assertMetricValue("latchkey.wait", createTags("free:{pair}", "busy"), 1);
    assertThat(
            telemetry
                .awaitChildSpanOfRequest(createTags("free:{pair}", "busy"), 2)
                .getStatus()
                .getCode())
        .isEqualTo(Status.StatusCode.STATUS_CODE_UNSET);
  }

  @ParameterizedTest
  @FieldSource("RUNTIMES")
  void unavailableStoreIsCountedPerManagerAndFailsSpan(ContainerType container) {
    selectContainer(container);

    assertThat(sendPost("telemetry/unavailable/secret-3")).isEqualTo("unavailable");

    Map<String, String> tags = createTags("unavailable-store");
    tags.put("lock.manager", "observer");
    telemetry.assertMetricValue("latchkey.unavailable", tags, 1);
    tags.put("lock.outcome", "unavailable");
    assertThat(telemetry.awaitChildSpanOfRequest(tags, 1).getStatus().getCode())
        .isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
  }

  @ParameterizedTest
  @FieldSource("RUNTIMES")
  void revokedLockIsCountedPublishedAndLoggedOnce(ContainerType container) {
    selectContainer(container);
    String reason = "it was revoked by \"the admin token\".";
    String token = sendPost("telemetry/unreleased/secret-4");

    requireSuccess(
        application.sendRequest(
            "DELETE",
            "/admin/locks/lock?key=secret-4&token=" + token,
            "Authorization",
            "Bearer " + ADMIN_TOKEN));

    telemetry.assertMetricValue("latchkey.lost", createTags("unreleased"), 1);
    telemetry.assertMetricValue("latchkey.hold", createTags("unreleased"), 1);
    telemetry.assertMetricValue("latchkey.held", createTags("unreleased"), 0);
    assertThat(sendPost("telemetry/loss-reason/secret-4")).isEqualTo(reason);
    waitUntilAsserted(
        () ->
            assertThat(
                    application
                        .process()
                        .getOutput()
                        .lines()
                        .filter(line -> line.contains("was lost")))
                .singleElement()
                .asString()
                .contains("Lock \"secret-4\" was lost: " + reason));
    waitUntilAsserted(() -> assertThat(REDIS.listKeys()).doesNotContain("lock:secret-4"));
  }

  @Test
  @Order(Integer.MAX_VALUE) // It exhausts the template cardinality limit.
  void cyclingKeysKeepsHeapMetricsAndRedisKeysBounded() {
    selectContainer(ContainerType.QUARKUS_FULL);
    sendPost("held/secret-5");
    long heapBytesBefore = cycleKeys(0, 5_000);
    List<String> keysBefore = REDIS.listKeys();
    long expiryMillisBefore = readExpiryMillis("lock:locked:secret-5");

    long heapBytesAfter = cycleKeys(5_000, 105_000);

    // A leak of 24 bytes per key would exceed this limit.
    assertThat(heapBytesAfter - heapBytesBefore).isLessThan(100_000 * 24);
    assertThat(REDIS.listKeys()).isSubsetOf(keysBefore);
    waitUntilAsserted(
        () ->
            assertThat(readExpiryMillis("lock:locked:secret-5")).isGreaterThan(expiryMillisBefore));
    waitUntilAsserted(
        () -> {
          Map<Map<String, String>, Long> holdCounts = collector.getDataPoints("latchkey.hold");
          holdCounts
              .keySet()
              .removeIf(tags -> !tags.get("lock.template").matches("cycled.*|.other."));
          assertThat(holdCounts.values().stream().mapToLong(count -> count).sum())
              .isEqualTo(105_000);
          assertThat(holdCounts).hasSizeLessThanOrEqualTo(101);
        });
    assertThat(collector.getDataPoints("latchkey.held")).hasSizeLessThan(120);
    telemetry.assertMetricValue("latchkey.held", createTags("(unnamed)"), 1);
    telemetry.assertMetricValue("latchkey.held", createTags("(other)"), 0);
    telemetry.assertMetricValue("latchkey.lost", createTags("(unnamed)"), 0);
  }

  private static long readExpiryMillis(String key) {
    return (Long) REDIS.sendCommand("PEXPIRETIME", key);
  }

  private void selectContainer(ContainerType container) {
    application = APPLICATIONS.get(container);
    collector = COLLECTORS.get(container);
    telemetry = new TelemetryAssertions(collector);
  }

  private String sendPost(String path) {
    return requireSuccess(application.sendRequest("POST", path));
  }

  private String requireSuccess(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(application.process()::getOutput).isBetween(200, 204);
    return response.body();
  }

  /** Returns the used heap in bytes. The trace is unsampled, so the exporter queues no spans. */
  private long cycleKeys(int startIndex, int endIndex) {
    String unsampledTraceParent = "00-" + "1".repeat(32) + "-" + "1".repeat(16) + "-00";
    return Long.parseLong(
        requireSuccess(
            application.sendRequest(
                "POST",
                "telemetry/cycle/" + startIndex + "/" + endIndex,
                "traceparent",
                unsampledTraceParent)));
  }
}
