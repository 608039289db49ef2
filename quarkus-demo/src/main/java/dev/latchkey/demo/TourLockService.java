package dev.latchkey.demo;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

/** Runs a task under each lock configuration that {@code scripts/demo --tour} demonstrates. */
@ApplicationScoped
public class TourLockService {
  @Locked(key = "tour:{keys}", lease = "1s")
  public void runWithRenewedLease(List<String> keys, Runnable task) {
    task.run();
  }

  @Locked(key = "tour:{keys}", lease = "1s", renew = false)
  public void runWithFixedLease(List<String> keys, Runnable task) {
    task.run();
  }

  @Locked(key = "tour:{keys}", fair = true)
  public void runWithFairLock(List<String> keys, Runnable task) {
    task.run();
  }

  @Locked(key = "tour:{keys}", lease = "1s", manager = "${shop.quorum-manager:}")
  public void runOnQuorum(List<String> keys, Runnable task) {
    task.run();
  }
}
