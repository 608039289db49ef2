package dev.latchkey.internal.scope;

import dev.latchkey.LockLostException;
import java.util.concurrent.CompletionStage;

/** Extends a running locked call to work that continues after it returns. Thread-safe. */
public final class ScopeExtension {
  private final LockScope scope;

  ScopeExtension(LockScope scope) {
    this.scope = scope;
  }

  /** Keeps the call's keys until {@code work} completes. The call must not have ended yet. */
  @SuppressWarnings("FutureReturnValueIgnored") // No caller waits for this release.
  public void holdUntil(CompletionStage<?> work) {
    scope.addTask();
    work.whenComplete((value, failure) -> scope.endTask(failure == null));
  }

  /** Throws {@link LockLostException} if one of the call's keys is no longer held. */
  public void ensureHeld() {
    scope.getHandle().ensureHeld();
  }
}
