package dev.latchkey.internal.runtime;

import jakarta.enterprise.concurrent.ContextService;
import java.util.concurrent.Executor;

/** Propagates a Jakarta EE component's naming context, security context and class loader. */
final class JakartaContextPropagator {
  private JakartaContextPropagator() {}

  static Executor captureContext() {
    ContextService service = JndiLookup.findResource("DefaultContextService", ContextService.class);
    // An unmanaged thread has no component context.
    return service == null ? Runnable::run : service.currentContextExecutor();
  }
}
