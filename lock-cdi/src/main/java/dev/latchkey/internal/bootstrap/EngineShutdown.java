package dev.latchkey.internal.bootstrap;

import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.redis.transport.NettyShutdown;
import java.util.Collection;

/** Stops the engines of an application that is being undeployed. */
public final class EngineShutdown {
  private EngineShutdown() {}

  /** Closes {@code engines}, and waits for the threads that would retain their class loader. */
  public static void closeEngines(Collection<LockEngine> engines) {
    // First on all engines, since each close waits for its holders.
    engines.forEach(LockEngine::rejectNewRequests);
    engines.forEach(LockEngine::close);
    NettyShutdown.awaitGlobalExecutor();
  }
}
