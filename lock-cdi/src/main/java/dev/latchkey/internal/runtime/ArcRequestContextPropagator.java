package dev.latchkey.internal.runtime;

import io.quarkus.arc.Arc;
import io.quarkus.arc.InjectableContext.ContextState;
import io.quarkus.arc.ManagedContext;
import java.util.concurrent.Executor;

/** Propagates Quarkus's request context. */
final class ArcRequestContextPropagator {
  private ArcRequestContextPropagator() {}

  static Executor captureContext() {
    ManagedContext requestContext = Arc.container().requestContext();
    ContextState captured = requestContext.getStateIfActive();
    return task -> {
      ContextState previous = requestContext.getStateIfActive();
      if (captured == null || !captured.isValid() || captured.equals(previous)) {
        task.run();
        return;
      }
      requestContext.activate(captured);
      try {
        task.run();
      } finally {
        if (previous == null) {
          requestContext.deactivate();
        } else {
          requestContext.activate(previous);
        }
      }
    };
  }
}
