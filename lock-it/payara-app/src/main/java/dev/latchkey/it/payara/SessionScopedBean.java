package dev.latchkey.it.payara;

import dev.latchkey.LockManager;
import dev.latchkey.LockResource;
import dev.latchkey.Locked;
import jakarta.enterprise.context.SessionScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.Serializable;

/** A bean that may be passivated, which its interceptors and its manager must allow. */
@SessionScoped
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class SessionScopedBean implements Serializable {
  private static final long serialVersionUID = 1L;

  @Inject
  @LockResource("observer")
  LockManager namedManager;

  public LockManager getNamedManager() {
    return namedManager;
  }

  @Locked(key = "session-scoped")
  @Transactional
  public void runLockedInTransaction(Runnable work) {
    work.run();
  }
}
