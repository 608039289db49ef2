package dev.latchkey.it.quarkus;

import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.context.ApplicationScoped;

/** Fires on every node that sets {@code it.cron}, and must run on only one per period. */
@ApplicationScoped
class ScheduledJob {
  @Scheduled(cron = "${it.cron:off}")
  @Locked(key = "job", holdAtLeast = "1500ms", onBusy = OnBusy.SKIP)
  void runJob() {
    System.out.println("job ran at " + System.currentTimeMillis());
  }
}
