package dev.latchkey.internal.util;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SystemSchedulerTest {
  @AutoClose private final Scheduler scheduler = new SystemScheduler();

  @Test
  void runsDeferredTimerUnlessCancelledBeforeOrAfterTransfer() {
    long startNanos = scheduler.nowNanos();
    AtomicInteger cancelledRunCount = new AtomicInteger();
    CompletableFuture<Long> runTimeNanos = new CompletableFuture<>();
    Scheduler.Timer transferredTimer =
        scheduler.scheduleAt(startNanos + SECONDS.toNanos(1), cancelledRunCount::incrementAndGet);
    scheduler.scheduleAt(
        startNanos + MILLISECONDS.toNanos(1_100),
        () -> runTimeNanos.complete(scheduler.nowNanos()));
    scheduler.scheduleAt(startNanos + MILLISECONDS.toNanos(500), transferredTimer::cancel);
    scheduler
        .scheduleAt(startNanos + SECONDS.toNanos(1), cancelledRunCount::incrementAndGet)
        .cancel();

    assertThat(runTimeNanos.join() - startNanos)
        .isGreaterThanOrEqualTo(MILLISECONDS.toNanos(1_100));
    assertThat(cancelledRunCount).hasValue(0);
  }
}
