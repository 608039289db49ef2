package dev.latchkey.internal.engine;

import dev.latchkey.internal.store.HolderEntry;
import dev.latchkey.internal.store.LockStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * The keys of a stripe that {@code holdAtLeast} keeps after their release, so that they can be
 * reclaimed. Accessed only on the stripe.
 */
final class KeptKeys {
  private final LockStripe stripe;
  private final Map<Long, HolderEntry> entriesByAttemptId = new HashMap<>();

  KeptKeys(LockStripe stripe) {
    this.stripe = stripe;
  }

  /**
   * Remembers {@code entry} until it expires, and returns a function that sends its release. The
   * lease may expire in the store before a retry arrives, so a retry writes the entry if it is gone.
   */
  Supplier<CompletableFuture<Boolean>> addEntry(HolderEntry entry) {
    long attemptId = entry.attempt().id();
    entriesByAttemptId.put(attemptId, entry);
    stripe.scheduleAt(entry.expiryNanos(), () -> removeEntry(attemptId));
    LockStore store = stripe.getEngine().getStore();
    AtomicBoolean wasSent = new AtomicBoolean();
    return () -> {
      boolean isRetry = wasSent.getAndSet(true);
      return store
          .release(entry.attempt(), entry.expiryNanos() - entry.grantNanos())
          .thenCompose(
              wasHolder ->
                  wasHolder || !isRetry
                      ? CompletableFuture.completedFuture(wasHolder)
                      : store.restoreIfFree(entry).thenApply(unused -> false));
    };
  }

  void removeEntry(long attemptId) {
    entriesByAttemptId.remove(attemptId);
  }

  Collection<HolderEntry> getEntries() {
    return entriesByAttemptId.values();
  }
}
