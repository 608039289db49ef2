package dev.latchkey.it;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.opentelemetry.proto.trace.v1.Span;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;

/** Assertions on what {@code collector} receives. They poll, since exports are periodic. */
record TelemetryAssertions(OtlpCollector collector) {
  static Map<String, String> createTags(String template) {
    return new HashMap<>(Map.of("lock.manager", "(default)", "lock.template", template));
  }

  static Map<String, String> createTags(String template, String outcome) {
    Map<String, String> tags = createTags(template);
    tags.put("lock.outcome", outcome);
    return tags;
  }

  void assertMetricValue(String metric, Map<String, String> tags, long expectedValue) {
    waitUntilAsserted(
        () ->
            assertThat(collector.getDataPoints(metric))
                .as(metric)
                .containsEntry(tags, expectedValue));
    assertThat(collector.getMetric(metric).toString()).doesNotContain("secret");
  }

  Span awaitChildSpanOfRequest(Map<String, String> tags, int keyCount) {
    String name = "lock " + tags.get("lock.template");
    waitUntilAsserted(
        () -> assertThat(collector.getSpans()).extracting(Span::getName).contains(name));
    Span span =
        collector.getSpans().stream()
            .filter(candidate -> candidate.getName().equals(name))
            .findAny()
            .get();
    assertThat(OtlpCollector.toTagMap(span.getAttributesList()))
        .containsAllEntriesOf(tags)
        .containsEntry("lock.keys", "" + keyCount);
    assertThat(span.toString()).doesNotContain("secret");
    waitUntilAsserted(
        () ->
            assertThat(collector.getSpans())
                .filteredOn(parent -> parent.getSpanId().equals(span.getParentSpanId()))
                .extracting(Span::getKind)
                .containsExactly(Span.SpanKind.SPAN_KIND_SERVER));
    return span;
  }

  static void waitUntilAsserted(ThrowingRunnable assertion) {
    await()
        .atMost(ofSeconds(30))
        .pollDelay(ofMillis(0))
        .pollInterval(ofMillis(20))
        .untilAsserted(assertion);
  }
}
