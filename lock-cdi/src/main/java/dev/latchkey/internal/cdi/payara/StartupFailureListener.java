package dev.latchkey.internal.cdi.payara;

import dev.latchkey.internal.cdi.LifecycleObserver;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;

/**
 * Closes the managers of a WAR whose own startup code has thrown. Payara would notify {@link
 * LifecycleObserver} only after closing the class loader, when Redisson can no longer stop its
 * threads.
 */
@WebListener
public class StartupFailureListener implements ServletContextListener {
  @Override
  public void contextDestroyed(ServletContextEvent event) {
    // After a successful startup, the application's own shutdown code may still need its locks.
    if (RuntimeAdapter.detect().isAbortingStartup()) {
      CDI.current().select(LockEngineRegistry.class).get().close();
    }
  }
}
