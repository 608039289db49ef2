package dev.latchkey.internal.runtime;

import io.vertx.core.Future;
import io.vertx.core.impl.ContextInternal;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in a caller's Vert.x context, where Quarkus keeps the MDC, the OpenTelemetry context
 * and the request context. Only a caller on an event loop gets its tasks run on that event loop.
 * Thread-safe.
 */
final class VertxContextPropagator implements Executor {
  /** The local under which Quarkus stores the MDC, as a map that it mutates in place. */
  private static final String MDC_KEY = "io.quarkus.vertx.core.runtime.VertxMDC";

  private final ContextInternal callerContext;
  private final @Nullable Thread eventLoopThread =
      VertxEventLoop.DETECTOR.isOnEventLoop() ? Thread.currentThread() : null;
  private final Map<Object, Object> capturedLocals;

  /** Guarded by this. Null until the first task runs. */
  private @Nullable ContextInternal selectedContext;

  private VertxContextPropagator(ContextInternal callerContext) {
    this.callerContext = callerContext;
    this.capturedLocals =
        new HashMap<>(callerContext.isDuplicate() ? callerContext.localContextData() : Map.of());
    capturedLocals.computeIfPresent(
        MDC_KEY, (key, mdc) -> new ConcurrentHashMap<>((Map<?, ?>) mdc));
  }

  /** Returns null if this thread has no Vert.x context. */
  static @Nullable Executor captureContext() {
    ContextInternal context = ContextInternal.current();
    return context == null ? null : new VertxContextPropagator(context);
  }

  /** In this class, which is loaded only if Vert.x is present. */
  static CompletionStage<?> toStage(Object vertxFuture) {
    return ((Future<?>) vertxFuture).toCompletionStage();
  }

  @Override
  public void execute(Runnable task) {
    if (eventLoopThread != null && !eventLoopThread.equals(Thread.currentThread())) {
      callerContext.runOnContext(unused -> runInContext(task));
    } else {
      runInContext(task);
    }
  }

  private void runInContext(Runnable task) {
    ContextInternal context = selectContext();
    ContextInternal previous = context.beginDispatch();
    try {
      task.run();
    } finally {
      context.endDispatch(previous);
    }
  }

  /**
   * Selects the caller's own context, unless the caller has since replaced or removed a local, as
   * by closing a span or an MDC entry. Restoring it there would corrupt the caller's state, so the
   * tasks then share a duplicate that has the captured values.
   */
  private synchronized ContextInternal selectContext() {
    if (selectedContext == null) {
      if (callerContext.localContextData().entrySet().containsAll(capturedLocals.entrySet())) {
        selectedContext = callerContext;
      } else {
        selectedContext = callerContext.unwrap().duplicate();
        selectedContext.localContextData().putAll(capturedLocals);
      }
    }
    return selectedContext;
  }
}
