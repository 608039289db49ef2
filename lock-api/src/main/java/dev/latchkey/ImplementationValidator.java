package dev.latchkey;

import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.interceptor.Interceptor;

/** Fails the deployment of an application that has this API but not its implementation. */
@Dependent
class ImplementationValidator {
  void validateImplementation(
      @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) Startup event,
      BeanManager beanManager) {
    if (beanManager.getBeans(LockContext.class).isEmpty()) {
      throw new DeploymentException(
          "Latchkey cannot start: the application has lock-api but not its implementation, so"
              + " @Locked methods would run without their lock. Add the dependency"
              + " dev.latchkey:lock-cdi.");
    }
  }
}
