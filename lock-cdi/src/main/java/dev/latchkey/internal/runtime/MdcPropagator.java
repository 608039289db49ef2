package dev.latchkey.internal.runtime;

import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Propagates a thread's logging MDC. On Quarkus, SLF4J and JBoss Logging share one. */
final class MdcPropagator {
  private MdcPropagator() {}

  static Executor captureContext() {
    Map<String, String> captured = MDC.getCopyOfContextMap();
    if (captured == null || captured.isEmpty()) {
      return Runnable::run;
    }
    return task -> {
      Map<String, String> previous = MDC.getCopyOfContextMap();
      replaceEntries(captured);
      try {
        task.run();
      } finally {
        replaceEntries(previous);
      }
    };
  }

  private static void replaceEntries(@Nullable Map<String, String> entries) {
    if (entries == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(entries);
    }
  }
}
