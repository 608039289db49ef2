package dev.latchkey.internal.util;

/** Identifies the threads that must never block. */
public interface EventLoopDetector {
  /** For a runtime without event loops. */
  EventLoopDetector NONE = () -> false;

  /** Returns whether the current thread is an event loop. */
  boolean isOnEventLoop();
}
