package dev.latchkey.internal.runtime;

import jakarta.enterprise.context.ContextNotActiveException;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jboss.weld.context.WeldAlterableContext;
import org.jboss.weld.context.api.ContextualInstance;
import org.jboss.weld.context.bound.BoundLiteral;
import org.jboss.weld.context.bound.BoundRequestContext;
import org.jspecify.annotations.Nullable;

/**
 * Propagates Weld's request context. It is bound to one thread, so a task gets a new context with
 * the same bean instances.
 */
final class WeldRequestContextPropagator {
  private WeldRequestContextPropagator() {}

  static Executor captureContext(BeanManager beanManager) {
    WeldAlterableContext activeContext = findActiveContext(beanManager);
    if (activeContext == null) {
      return Runnable::run;
    }
    List<ContextualInstance<?>> capturedInstances =
        List.copyOf(activeContext.getAllContextualInstances());
    return task -> {
      if (findActiveContext(beanManager) == null) {
        runWithInstances(capturedInstances, beanManager, task);
      } else {
        task.run();
      }
    };
  }

  private static void runWithInstances(
      List<ContextualInstance<?>> capturedInstances, BeanManager beanManager, Runnable task) {
    BoundRequestContext context =
        beanManager.createInstance().select(BoundRequestContext.class, BoundLiteral.INSTANCE).get();
    Map<String, Object> storage = new HashMap<>();
    context.associate(storage);
    context.activate();
    try {
      context.clearAndSet(capturedInstances);
      task.run();
    } finally {
      // Destroys only the instances that the task created. The request destroys the captured ones.
      context.clearAndSet(
          context.getAllContextualInstances().stream()
              .filter(instance -> !capturedInstances.contains(instance))
              .toList());
      context.invalidate();
      context.deactivate();
      context.dissociate(storage);
    }
  }

  private static @Nullable WeldAlterableContext findActiveContext(BeanManager beanManager) {
    try {
      return beanManager.getContext(RequestScoped.class) instanceof WeldAlterableContext context
          ? context
          : null;
    } catch (ContextNotActiveException e) {
      return null;
    }
  }
}
