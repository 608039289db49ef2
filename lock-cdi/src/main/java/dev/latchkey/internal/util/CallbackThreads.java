package dev.latchkey.internal.util;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Runs tasks that may block or call user code, with the application's class loader. */
final class CallbackThreads {
  private static final Logger LOG = System.getLogger(CallbackThreads.class.getName());

  /** While this many urgent tasks are blocked, further ones run on virtual threads. */
  private static final int MAX_PLATFORM_THREADS = 512;

  private static final ThreadFactory VIRTUAL_THREADS =
      Thread.ofVirtual().name("latchkey-callback").inheritInheritableThreadLocals(false).factory();

  private final ClassLoader applicationLoader = Thread.currentThread().getContextClassLoader();

  private final ThreadFactory platformThreads =
      Thread.ofPlatform()
          .name("latchkey-signal")
          .daemon()
          .inheritInheritableThreadLocals(false)
          .factory();

  /** Has no queue, so a task never waits for another. Its threads end after one idle second. */
  private final ThreadPoolExecutor platformPool =
      new ThreadPoolExecutor(
          0,
          MAX_PLATFORM_THREADS,
          1,
          SECONDS,
          new SynchronousQueue<>(),
          task -> configureThread(platformThreads.newThread(task)),
          (task, pool) -> runOnVirtualThread(task));

  void runOnVirtualThread(Runnable task) {
    configureThread(VIRTUAL_THREADS.newThread(task)).start();
  }

  void runOnPlatformThread(Runnable task) {
    platformPool.execute(task);
  }

  /** Ends the idle platform threads. Later tasks run on virtual threads. */
  void close() {
    platformPool.shutdown();
  }

  private Thread configureThread(Thread thread) {
    thread.setContextClassLoader(applicationLoader);
    thread.setUncaughtExceptionHandler(
        (failed, e) ->
            LOG.log(
                Level.ERROR, "Uncaught exception in a callback on " + failed.getName() + ".", e));
    return thread;
  }
}
