package dev.latchkey.internal.util;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs tasks one at a time, in submission order, on whichever submitting thread finds it idle. A
 * submitter never waits, so a caller cannot block an I/O thread, and a task may submit more tasks.
 */
public final class SerialExecutor implements Executor {
  private static final Logger LOG = System.getLogger(SerialExecutor.class.getName());

  /** Bounds how many other threads' tasks one submitter runs. */
  private static final int MAX_TASKS_PER_DRAIN = 4_096;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger pendingCount = new AtomicInteger();
  private final Object owner;
  private final Scheduler scheduler;

  /**
   * Creates an idle executor.
   *
   * @param owner its {@code toString()} identifies this executor in the log
   * @param scheduler continues a drain that has reached {@link #MAX_TASKS_PER_DRAIN}
   */
  public SerialExecutor(Object owner, Scheduler scheduler) {
    this.owner = owner;
    this.scheduler = scheduler;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (pendingCount.getAndIncrement() == 0) {
      drainTasks();
    }
  }

  private void drainTasks() {
    for (int runCount = 0; runCount < MAX_TASKS_PER_DRAIN; runCount++) {
      try {
        tasks.remove().run();
      } catch (RuntimeException | Error e) {
        LOG.log(Level.ERROR, "Uncaught exception in the SerialExecutor of " + owner + ".", e);
      }
      if (pendingCount.decrementAndGet() == 0) {
        return;
      }
    }
    scheduler.executeSoon(this::drainTasks);
  }
}
