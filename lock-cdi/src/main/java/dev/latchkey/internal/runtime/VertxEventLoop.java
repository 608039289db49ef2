package dev.latchkey.internal.runtime;

import dev.latchkey.internal.util.ClassPath;
import dev.latchkey.internal.util.EventLoopDetector;
import io.vertx.core.Context;

/** Detects Vert.x's event loop threads. */
final class VertxEventLoop implements EventLoopDetector {
  /** This detector if Vert.x is on the class path, and otherwise {@link EventLoopDetector#NONE}. */
  static final EventLoopDetector DETECTOR =
      ClassPath.hasClass("io.vertx.core.Context") ? new VertxEventLoop() : EventLoopDetector.NONE;

  private VertxEventLoop() {}

  @Override
  public boolean isOnEventLoop() {
    return Context.isOnEventLoopThread();
  }
}
