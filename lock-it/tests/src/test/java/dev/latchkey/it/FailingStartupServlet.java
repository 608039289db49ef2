package dev.latchkey.it;

import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;

/** Fails like {@link FailingStartupBean}, but after all startup listeners have run. */
@WebServlet(urlPatterns = "/failing-startup", loadOnStartup = 1)
public class FailingStartupServlet extends HttpServlet {
  @Inject LockManager locks;

  @Override
  public void init() {
    locks.run(
        LockRequest.of("migration"),
        () -> {
          throw new IllegalStateException("The migration failed.");
        });
  }
}
