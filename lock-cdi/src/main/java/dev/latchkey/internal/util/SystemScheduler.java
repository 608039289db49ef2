package dev.latchkey.internal.util;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The system's monotonic clock, one timer thread, and {@link CallbackThreads}. */
public final class SystemScheduler implements Scheduler {
  // Static, because one acquisition can span several managers under one deadline.
  private static final long ORIGIN_NANOS = System.nanoTime();

  private static final long TRANSFER_INTERVAL_NANOS = MILLISECONDS.toNanos(200);

  /**
   * The top of a lock-free stack of long timers. Nearly all lease and deadline timers are cancelled
   * within milliseconds, so only the survivors reach {@link #timerExecutor}, whose queue has a
   * lock.
   */
  private final AtomicReference<@Nullable DeferredTimer> deferredTimers = new AtomicReference<>();

  private final CallbackThreads callbackThreads = new CallbackThreads();

  private final ScheduledThreadPoolExecutor timerExecutor =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform()
              .name("latchkey-timer")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  /** Starts the timer thread. */
  public SystemScheduler() {
    timerExecutor.setRemoveOnCancelPolicy(true);
    timerExecutor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    var unused =
        timerExecutor.scheduleWithFixedDelay(
            this::transferDeferredTimers,
            TRANSFER_INTERVAL_NANOS,
            TRANSFER_INTERVAL_NANOS,
            NANOSECONDS);
  }

  @Override
  public long nowNanos() {
    return System.nanoTime() - ORIGIN_NANOS;
  }

  @Override
  public Timer scheduleAt(long timeNanos, Runnable task) {
    if (timeNanos - nowNanos() < 2 * TRANSFER_INTERVAL_NANOS) {
      return scheduleOnExecutor(timeNanos, task);
    }
    return pushDeferredTimer(new DeferredTimer(timeNanos, task));
  }

  @Override
  public void executeSoon(Runnable task) {
    // Prefers the timer thread, because the application may keep all carriers busy.
    try {
      timerExecutor.execute(task);
    } catch (RejectedExecutionException closed) {
      dispatch(task);
    }
  }

  @Override
  public void dispatch(Runnable task) {
    callbackThreads.runOnVirtualThread(task);
  }

  @Override
  public void dispatchUrgently(Runnable task) {
    callbackThreads.runOnPlatformThread(task);
  }

  @Override
  public long nextRandom(long bound) {
    return ThreadLocalRandom.current().nextLong(bound);
  }

  @Override
  public void close() {
    timerExecutor.close();
    callbackThreads.close();
  }

  private DeferredTimer pushDeferredTimer(DeferredTimer timer) {
    do {
      timer.next = deferredTimers.get();
    } while (!deferredTimers.compareAndSet(timer.next, timer));
    return timer;
  }

  private void transferDeferredTimers() {
    for (DeferredTimer timer = deferredTimers.getAndSet(null); timer != null; ) {
      DeferredTimer next = timer.next;
      timer.next = null;
      try {
        timer.transferToExecutor();
      } catch (OutOfMemoryError e) {
        // Throwing would cancel this periodic task, and with it every later renewal and deadline.
        pushDeferredTimer(timer);
      }
      timer = next;
    }
  }

  private Timer scheduleOnExecutor(long timeNanos, Runnable task) {
    try {
      Future<?> scheduled = timerExecutor.schedule(task, timeNanos - nowNanos(), NANOSECONDS);
      return () -> scheduled.cancel(false);
    } catch (RejectedExecutionException closed) {
      return Timer.NONE;
    }
  }

  private final class DeferredTimer implements Timer {
    private final long timeNanos;
    private volatile @Nullable Runnable task;
    private volatile Timer executorTimer = Timer.NONE;
    private @Nullable DeferredTimer next;

    DeferredTimer(long timeNanos, Runnable task) {
      this.timeNanos = timeNanos;
      this.task = task;
    }

    @Override
    public void cancel() {
      task = null;
      executorTimer.cancel();
    }

    void transferToExecutor() {
      Runnable pendingTask = task;
      if (pendingTask != null) {
        executorTimer = scheduleOnExecutor(timeNanos, pendingTask);
        if (task == null) {
          executorTimer.cancel();
        }
      }
    }
  }
}
