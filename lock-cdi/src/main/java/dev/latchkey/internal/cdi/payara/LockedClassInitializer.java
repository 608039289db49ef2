package dev.latchkey.internal.cdi.payara;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.LifecycleObserver;
import dev.latchkey.internal.runtime.RuntimeAdapter;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.HandlesTypes;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.ext.Provider;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Validates the classes of a WAR that are not beans, from the servlet container's annotation scan.
 * Payara provides that scan only after it has fired {@code Startup} for this jar.
 */
@HandlesTypes({
  Locked.class,
  Locked.List.class,
  Servlet.class,
  Filter.class,
  Path.class,
  Provider.class
})
public class LockedClassInitializer implements ServletContainerInitializer {
  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
    if (classes == null || RuntimeAdapter.detect().hasBuildTimeIndex()) {
      return;
    }
    List<String> classNames = classes.stream().map(Class::getName).sorted().toList();
    // A listener, since a servlet container need not have started CDI before its initializers.
    context.addListener(
        new ServletContextListener() {
          @Override
          public void contextInitialized(ServletContextEvent event) {
            CDI.current().select(LifecycleObserver.class).get().validateWebArchive(classNames);
          }
        });
  }
}
