package dev.latchkey.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.latchkey.LockContext;
import dev.latchkey.LockMode;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;

/**
 * Simulates long-running jobs under each lock type. An order holds its lock for milliseconds, which
 * is too short to observe or revoke on the admin page.
 */
@ApplicationScoped
public class JobService {
  private final LockContext lockContext;

  JobService(LockContext lockContext) {
    this.lockContext = lockContext;
  }

  @Locked(key = "report:{name}", waitFor = "30s", fair = true)
  public void writeReport(String name, int durationMillis) {
    simulateWork(durationMillis);
  }

  @Locked(key = "payment:{provider}", permits = 3)
  public void chargePayment(String provider, int durationMillis) {
    simulateWork(durationMillis);
  }

  @Locked(key = "prices:{region}", mode = LockMode.SHARED)
  public void quotePrice(String region, int durationMillis) {
    simulateWork(durationMillis);
  }

  @Locked(key = "prices:{region}")
  public void updatePrices(String region, int durationMillis) {
    simulateWork(durationMillis);
  }

  /** Blocks for {@code durationMillis}, or until the lock is lost or revoked. */
  private void simulateWork(int durationMillis) {
    CompletableFuture<Boolean> completion = new CompletableFuture<>();
    var unused = lockContext.current().whenLost().thenRun(() -> completion.complete(false));
    completion.completeOnTimeout(true, durationMillis, MILLISECONDS).join();
  }
}
