package dev.latchkey.it;

import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Locked methods that return a {@link CompletionStage}. */
@ApplicationScoped
public class CompletionStageBean {
  @Locked(key = "{0}", waitFor = "30s")
  public <T> CompletionStage<T> runLocked(String key, Supplier<CompletionStage<T>> work) {
    return work.get();
  }

  @Locked(key = "{0}", maxHold = "300ms")
  public <T> CompletableFuture<T> runWithShortMaxHold(
      String key, Supplier<CompletableFuture<T>> work) {
    return work.get();
  }

  @Locked(key = "{0}", waitFor = "30s")
  @Transactional
  public CompletionStage<Boolean> runLockedInTransaction(String key, Runnable work) {
    work.run();
    return CompletableFuture.completedFuture(true);
  }

  @Locked(key = "{0}", onBusy = OnBusy.SKIP)
  public CompletionStage<Optional<String>> runUnlessBusy(String key) {
    return CompletableFuture.completedFuture(Optional.of("ran"));
  }
}
