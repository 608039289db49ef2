package dev.latchkey.it;

import dev.latchkey.LockLostEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Observes lock losses. The key selects whether it returns, throws or blocks. Thread-safe. */
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class LossObservers {
  private final Map<String, CompletableFuture<LockLostEvent>> signals = new ConcurrentHashMap<>();

  @Inject CounterRepository counters;
  @Inject RequestScopedId requestId;

  /** Returns the future named {@code name}, which an observer completes or awaits. */
  public CompletableFuture<LockLostEvent> getSignal(String name) {
    return signals.computeIfAbsent(name, unused -> new CompletableFuture<>());
  }

  void observeLoss(@Observes LockLostEvent loss) {
    switch (loss.key()) {
      case "event:normal" -> {
        // An auditing observer needs a request context and a transaction.
        var unused = requestId.getId();
        counters.resetValue("audit");
        getSignal("sync normal").complete(loss);
      }
      case "event:throws" -> {
        getSignal("sync throws").complete(loss);
        throw new IllegalStateException("This observer always fails.");
      }
      case "event:blocks" -> {
        getSignal("sync blocks").complete(loss);
        getSignal("unblock").join();
      }
      case "secret-4" -> getSignal("sync secret-4").complete(loss);
      default -> {}
    }
  }

  void observeLossAsync(@ObservesAsync LockLostEvent loss) {
    if (loss.key().startsWith("event:")) {
      getSignal("async " + loss.key()).complete(loss);
    }
  }
}
