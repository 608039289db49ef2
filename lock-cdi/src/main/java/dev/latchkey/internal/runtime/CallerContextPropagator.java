package dev.latchkey.internal.runtime;

import jakarta.enterprise.inject.spi.BeanManager;
import java.util.concurrent.Executor;

/**
 * Combines the propagators of all available libraries; see {@link RuntimeAdapter#captureContext}.
 */
final class CallerContextPropagator {
  private CallerContextPropagator() {}

  static Executor captureContext(RuntimeAdapter runtime, BeanManager beanManager) {
    Executor vertxContext =
        OptionalLibraries.HAS_VERTX ? VertxContextPropagator.captureContext() : null;
    Executor requestContext = runtime.captureRequestContext(beanManager);
    Executor callerContext =
        nestExecutors(
            vertxContext == null ? captureThreadLocals(runtime) : vertxContext, requestContext);
    return VertxEventLoop.DETECTOR.isOnEventLoop()
        ? callerContext
        : nestExecutors(CallerContextPropagator::runOffEventLoop, callerContext);
  }

  private static Executor captureThreadLocals(RuntimeAdapter runtime) {
    Executor componentContext = runtime.captureComponentContext();
    Executor mdc = OptionalLibraries.HAS_SLF4J ? MdcPropagator.captureContext() : Runnable::run;
    Executor traceContext =
        OptionalLibraries.HAS_OPENTELEMETRY
            ? TraceContextPropagator.captureContext()
            : Runnable::run;
    return nestExecutors(componentContext, nestExecutors(mdc, traceContext));
  }

  /** Runs {@code task} on this thread, unless that is an event loop: the task may block. */
  private static void runOffEventLoop(Runnable task) {
    if (VertxEventLoop.DETECTOR.isOnEventLoop()) {
      Thread.ofVirtual().name("latchkey-callback").start(task);
    } else {
      task.run();
    }
  }

  private static Executor nestExecutors(Executor outer, Executor inner) {
    return task -> outer.execute(() -> inner.execute(task));
  }
}
