package dev.latchkey.internal.telemetry;

import dev.latchkey.LockLostEvent;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Fires each {@link LockLostEvent} for both {@code @Observes} and {@code @ObservesAsync} methods.
 */
final class LockLostEventPublisher {
  private static final Logger LOG = System.getLogger(LockLostEventPublisher.class.getName());

  private final Event<LockLostEvent> events;
  private final Instance<RequestContextController> contextControllers;
  private final Executor applicationExecutor;

  /**
   * Must be called on an application thread, whose JNDI context an observer's transaction needs.
   */
  LockLostEventPublisher(
      Event<LockLostEvent> events,
      Instance<RequestContextController> contextControllers,
      BeanManager beanManager) {
    this.events = events;
    this.contextControllers = contextControllers;
    this.applicationExecutor = RuntimeAdapter.detect().captureContext(beanManager);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is logged.
  void publishEvent(LockLostEvent event) {
    applicationExecutor.execute(
        () -> {
          events.fireAsync(event).whenComplete((unused, thrown) -> logObserverFailure(thrown));
          fireInRequestContext(event);
        });
  }

  /**
   * Quarkus activates a request context for every observer, but Weld only for asynchronous ones.
   */
  private void fireInRequestContext(LockLostEvent event) {
    try (Instance.Handle<RequestContextController> controller = contextControllers.getHandle()) {
      controller.get().activate();
      try {
        events.fire(event);
      } catch (RuntimeException e) {
        logObserverFailure(e);
      } finally {
        controller.get().deactivate();
      }
    }
  }

  private static void logObserverFailure(@Nullable Throwable thrown) {
    if (thrown != null) {
      LOG.log(Level.WARNING, "An observer of LockLostEvent failed.", thrown);
    }
  }
}
