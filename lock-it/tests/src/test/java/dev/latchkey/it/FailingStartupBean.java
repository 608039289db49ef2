package dev.latchkey.it;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;

/** Fails the application's startup after Latchkey has connected. */
@ApplicationScoped
public class FailingStartupBean {
  void runMigration(@Observes Startup event, LockManager locks) {
    locks.run(
        LockRequest.of("migration"),
        () -> {
          throw new IllegalStateException("The migration failed.");
        });
  }
}
