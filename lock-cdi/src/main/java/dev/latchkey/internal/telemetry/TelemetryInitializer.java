package dev.latchkey.internal.telemetry;

import dev.latchkey.LockLostEvent;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.interceptor.Interceptor;

/** Installs a {@link MetricsRecorder} on every engine before the application can use it. */
@ApplicationScoped
public class TelemetryInitializer {
  private volatile TelemetryExporter exporter = TelemetryExporter.NONE;

  void installRecorders(
      @Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE + 1) Startup event,
      BeanManager beanManager,
      LockEngineRegistry engineRegistry,
      StatisticsRegistry statistics,
      Event<LockLostEvent> events,
      Instance<RequestContextController> contextControllers) {
    if (RuntimeAdapter.detect()
        .isOpenTelemetryEnabled(engineRegistry.getPropertySource().getNonBlankLookup())) {
      exporter = OpenTelemetryExporter.of(beanManager);
    }
    LockLostEventPublisher lossPublisher =
        new LockLostEventPublisher(events, contextControllers, beanManager);
    engineRegistry.setEngineListener(
        (name, engine) -> {
          MetricsRecorder recorder =
              new MetricsRecorder(name, exporter, lossPublisher::publishEvent);
          statistics.registerRecorder(name, recorder);
          engine.setEventListener(recorder);
        });
  }

  @PreDestroy
  void closeExporter() {
    exporter.close();
  }
}
