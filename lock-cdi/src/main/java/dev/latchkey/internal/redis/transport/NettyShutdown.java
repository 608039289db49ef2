package dev.latchkey.internal.redis.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.URLClassLoader;

/**
 * Waits for Netty's global executor thread, which starts at any client's shutdown and terminates a
 * second later. If its class loader is closed first, it may never terminate, and leaks the
 * application.
 */
public final class NettyShutdown {
  private NettyShutdown() {}

  /** Waits only where undeployment closes the class loader, as with a WAR. */
  public static void awaitGlobalExecutor() {
    if (GlobalEventExecutor.class.getClassLoader() instanceof URLClassLoader) {
      try {
        GlobalEventExecutor.INSTANCE.awaitInactivity(3, SECONDS);
      } catch (IllegalStateException neverStarted) {
        // Netty has no method that tests whether the thread was started.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
