package dev.latchkey.internal.runtime;

import io.opentelemetry.context.Context;
import java.util.concurrent.Executor;

/** Propagates a thread's OpenTelemetry context: its span and baggage. */
final class TraceContextPropagator {
  private TraceContextPropagator() {}

  static Executor captureContext() {
    Context captured = Context.current();
    return task -> captured.wrap(task).run();
  }
}
