package dev.latchkey.internal.cdi;

import dev.latchkey.internal.cdi.validation.DeploymentValidator;
import dev.latchkey.internal.cdi.validation.LockedClassIndex;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.inject.Inject;
import jakarta.interceptor.Interceptor;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Opens the engines and validates the application at startup, and closes the engines at shutdown,
 * while the application's other beans are still usable.
 */
@Dependent
public class LifecycleObserver {
  private final BeanManager beanManager;
  private final LockEngineRegistry engineRegistry;
  private final LockService lockService;

  @Inject
  LifecycleObserver(
      BeanManager beanManager, LockEngineRegistry engineRegistry, LockService lockService) {
    this.beanManager = beanManager;
    this.engineRegistry = engineRegistry;
    this.lockService = lockService;
  }

  void onStartup(
      @Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) Startup event,
      Instance<LockedClassIndex> buildTimeIndex) {
    try {
      engineRegistry.openEngines();
    } catch (IllegalArgumentException e) {
      engineRegistry.close();
      throw createStartupException(List.of(String.valueOf(e.getMessage())));
    }
    runValidation(validator -> validator.validateBeans(buildTimeIndex::get));
    // After the validation: on few cores, loading Redisson concurrently saves no time.
    engineRegistry.connectEngines();
  }

  void onShutdown(@Observes @Priority(Interceptor.Priority.LIBRARY_AFTER) Shutdown event) {
    engineRegistry.close();
  }

  /** Fails the deployment if one of {@code classNames} that is not a bean is invalid. */
  public void validateWebArchive(List<String> classNames) {
    runValidation(validator -> validator.validateWebArchive(classNames));
  }

  static DeploymentException createStartupException(Collection<String> errors) {
    return new DeploymentException("Latchkey cannot start:\n" + String.join("\n", errors));
  }

  private void runValidation(Function<DeploymentValidator, Collection<String>> validation) {
    try {
      // The first call on lockService creates it, which fails if JTA is unusable.
      Collection<String> errors =
          validation.apply(
              new DeploymentValidator(
                  beanManager, lockService.getMethodRegistry(), engineRegistry::getOrOpenEngine));
      if (!errors.isEmpty()) {
        throw createStartupException(errors);
      }
    } catch (RuntimeException e) {
      engineRegistry.close();
      throw e;
    }
  }
}
