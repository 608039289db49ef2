package dev.latchkey.internal.util;

import java.time.Duration;
import java.util.Comparator;
import java.util.Random;
import java.util.TreeSet;

/** A manually advanced clock that runs due tasks on the calling thread. Not thread-safe. */
public final class ManualScheduler implements Scheduler {
  private record Task(long timeNanos, long sequenceNumber, Runnable action) {}

  private final TreeSet<Task> tasks =
      new TreeSet<>(
          Comparator.comparingLong(Task::timeNanos).thenComparingLong(Task::sequenceNumber));
  private final Random random;
  private long nowNanos = 1;
  private long scheduledCount;

  private Runnable taskListener = () -> {};

  public ManualScheduler(long seed) {
    random = new Random(seed);
  }

  /** Sets the listener that runs after each task. */
  public void setTaskListener(Runnable listener) {
    taskListener = listener;
  }

  public void advance(Duration duration) {
    long endNanos = nowNanos + duration.toNanos();
    while (!tasks.isEmpty() && tasks.first().timeNanos() <= endNanos) {
      Task task = tasks.pollFirst();
      nowNanos = Math.max(nowNanos, task.timeNanos());
      task.action().run();
      taskListener.run();
    }
    nowNanos = endNanos;
  }

  /** Simulates a process pause. */
  public void advanceWithoutRunningTasks(Duration duration) {
    nowNanos += duration.toNanos();
  }

  public boolean isIdle() {
    return tasks.isEmpty();
  }

  @Override
  public long nowNanos() {
    return nowNanos;
  }

  @Override
  public Timer scheduleAt(long timeNanos, Runnable action) {
    Task task = new Task(timeNanos, scheduledCount++, action);
    tasks.add(task);
    return () -> tasks.remove(task);
  }

  @Override
  public void dispatch(Runnable action) {
    scheduleAt(nowNanos, action);
  }

  @Override
  public long nextRandom(long bound) {
    return random.nextLong(bound);
  }

  @Override
  public void close() {}
}
