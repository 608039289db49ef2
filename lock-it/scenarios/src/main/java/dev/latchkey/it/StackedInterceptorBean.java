package dev.latchkey.it;

import dev.latchkey.LockKey;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import org.eclipse.microprofile.faulttolerance.Retry;
import org.eclipse.microprofile.faulttolerance.Timeout;

/** Locked methods that have another interceptor too. */
@ApplicationScoped
public class StackedInterceptorBean {
  @Locked(key = "retried", waitFor = "0")
  @Retry(maxRetries = 2, jitter = 0)
  public void runWithRetry(Runnable work) {
    work.run();
  }

  @Locked(key = "unlimited-retry", waitFor = "0")
  @Retry(maxRetries = -1, delay = 50, jitter = 0)
  public void runWithUnlimitedRetry() {}

  @Locked(key = "timed", waitFor = "1s")
  @Timeout(200)
  public void runWithTimeout(Runnable work) {
    work.run();
  }

  @Locked(key = "valid:{user}", waitFor = "0")
  public void runWithValidation(@LockKey("user") @NotNull String user, @Positive int amount) {}
}
