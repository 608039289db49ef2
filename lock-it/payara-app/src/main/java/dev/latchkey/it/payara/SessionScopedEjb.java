package dev.latchkey.it.payara;

import dev.latchkey.LockManager;
import dev.latchkey.LockResource;
import jakarta.ejb.Stateful;
import jakarta.enterprise.context.SessionScoped;
import jakarta.inject.Inject;

/** An EJB that may be passivated. */
@Stateful
@SessionScoped
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class SessionScopedEjb {
  @Inject
  @LockResource("observer")
  LockManager namedManager;

  public LockManager getNamedManager() {
    return namedManager;
  }
}
