package dev.latchkey.internal.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.engine.AcquireStatus;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Users' dashboards and alerts depend on these literal values. */
class OutcomeLabelTest {
  private final List<String> recordedOutcomes = new ArrayList<>();

  @Test
  void exportsEachStatusUnderItsDocumentedLabel() {
    TelemetryExporter.Series series =
        new OpenTelemetryExporter((OpenTelemetry) createRecordingProxy(OpenTelemetry.class))
            .createSeries("", "t", () -> 0, () -> 0);

    for (AcquireStatus status : AcquireStatus.values()) {
      series.recordWait(status, 1);
    }

    assertThat(recordedOutcomes)
        .containsExactly("granted", "busy", "unavailable", "abandoned", "contradicted", "error");
  }

  /** Implements any of the API's builders and instruments. */
  private Object createRecordingProxy(Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getName().equals("record")) {
            recordedOutcomes.add(
                ((Attributes) arguments[1]).get(AttributeKey.stringKey("lock.outcome")));
          }
          return method.getReturnType().isInterface()
              ? createRecordingProxy(method.getReturnType())
              : null;
        });
  }
}
