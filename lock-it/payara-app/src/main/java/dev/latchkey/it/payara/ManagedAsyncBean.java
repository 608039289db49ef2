package dev.latchkey.it.payara;

import dev.latchkey.Locked;
import jakarta.enterprise.concurrent.Asynchronous;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;

/** A method that Jakarta Concurrency moves to another thread. */
@ApplicationScoped
public class ManagedAsyncBean {
  @Asynchronous
  @Locked(key = "{key}")
  public CompletableFuture<String> runLocked(String key, Runnable work) {
    work.run();
    return Asynchronous.Result.complete("done");
  }
}
