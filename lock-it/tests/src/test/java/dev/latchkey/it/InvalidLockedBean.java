package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.faulttolerance.Asynchronous;
import org.eclipse.microprofile.faulttolerance.Timeout;

/** A bean with invalid {@code @Locked} annotations, which must fail deployment. */
@ApplicationScoped
public class InvalidLockedBean {
  @Locked(key = "order:{usrId}")
  public void lockMisspelledParameter(String userId) {}

  @Locked(key = "report")
  @Asynchronous
  @Timeout
  public CompletionStage<String> runAsyncWithTimeout() {
    return CompletableFuture.completedFuture("done");
  }
}
