package dev.latchkey.internal.cdi;

import dev.latchkey.LockContext;
import dev.latchkey.LockManager;
import dev.latchkey.LockResource;
import io.quarkus.arc.Unremovable;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;

/**
 * Produces the beans that applications inject. Without {@code @Unremovable}, Quarkus would remove
 * them from an application that only looks them up programmatically.
 */
@Dependent
public class LockProducers {
  @Produces
  @Unremovable
  @ApplicationScoped
  LockManager produceDefaultManager(LockService lockService) {
    return lockService.createManager("");
  }

  @Produces
  @Unremovable
  @Dependent
  @LockResource("")
  LockManager produceNamedManager(InjectionPoint injectionPoint, LockService lockService) {
    String managerName =
        injectionPoint.getQualifiers().stream()
            .filter(LockResource.class::isInstance)
            .map(qualifier -> ((LockResource) qualifier).value())
            .findAny()
            .orElseThrow();
    return new SerializableLockManager(lockService, managerName);
  }

  @Produces
  @Unremovable
  @ApplicationScoped
  LockContext produceLockContext(LockService lockService) {
    return lockService.getScopeStack();
  }
}
