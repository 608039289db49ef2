package dev.latchkey.it.components;

import dev.latchkey.Locked;
import io.quarkus.hibernate.orm.panache.PanacheEntity;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.persistence.Entity;
import jakarta.persistence.PrePersist;

/** Code that would run unlocked on Quarkus. */
public final class InvalidQuarkusComponents {
  @Entity(name = "Account")
  public static class Account extends PanacheEntity {
    @Locked(key = "k")
    public static void transferFunds() {}
  }

  public static class PlainListener {
    @PrePersist
    @Locked(key = "k")
    public void checkEntity(Object entity) {}
  }

  @ApplicationScoped
  public static class RemovedService {
    @Locked(key = "k")
    public void runTask() {}
  }

  @Dependent
  @Locked(key = "k")
  public static class PrivateObserver {
    private void observeEvent(@Observes PortableComponents.Payload event) {
      new RemovedService().runTask();
    }
  }

  @Named("initializer")
  @Dependent
  public static class Initializer {
    @Inject
    void setBeanManager(BeanManager beans) {
      runTask();
    }

    @Locked(key = "k")
    void runTask() {}
  }
}
