package dev.latchkey.it.components;

import dev.latchkey.Locked;
import jakarta.annotation.Priority;
import jakarta.decorator.Decorator;
import jakarta.decorator.Delegate;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.Vetoed;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PrePersist;
import jakarta.ws.rs.GET;
import java.util.List;
import java.util.TimerTask;
import java.util.function.Supplier;

/**
 * Code that would run unlocked on every runtime. {@code lock-it/consumer-projects} compiles this
 * file too.
 */
public final class InvalidComponents {
  public static final List<String> ERRORS =
      List.of(
          "@Locked on Unscoped: the class is not a CDI bean",
          "@Locked on UnscopedTask: the class is not a CDI bean",
          "@Locked on UnscopedSubResource: the class is not a CDI bean",
          "@Locked on VetoedService: @Vetoed keeps it from being a bean",
          "@Locked on Utility.runTask: interception of a static method is not portable",
          "@Locked on LockedEntity: JPA entities are not intercepted",
          "@Locked on LockedDecorator: interceptors and decorators are not intercepted",
          "@Locked on LockedInterceptor: interceptors and decorators are not intercepted",
          "@Locked on InactiveService: Factory.createInstance creates an instance outside the CDI"
              + " container",
          "@Locked on EnabledService: Service.createInstance creates an instance outside the CDI",
          "@Locked on InheritingService: Service.createSubclass creates an instance outside",
          "@Locked on EnabledService: Service.createSupplier creates an instance outside the CDI",
          "@Locked on Service.lockPaddedId, key: {0} is a PaddedId, whose toString() depends on",
          "@Locked on Service.runTask: the constructor of Service calls it on this",
          "@Locked on Service.saveItem: Service.callSuper calls it on super");

  private InvalidComponents() {}

  public static class Unscoped {
    @Locked(key = "a")
    @Locked(key = "b")
    public void runTask() {}
  }

  public static class UnscopedTask extends TimerTask {
    @Override
    @Locked(key = "k")
    public void run() {}
  }

  public static class UnscopedSubResource {
    @GET
    @Locked(key = "k")
    public String getText() {
      return "";
    }
  }

  @Vetoed
  @ApplicationScoped
  @Locked(key = "k")
  public static class VetoedService {
    public void runTask() {}
  }

  public interface Utility {
    @Locked(key = "k")
    static void runTask() {}
  }

  @Entity(name = "LockedEntity")
  public static class LockedEntity {
    @Id long id;

    @PrePersist
    @Locked(key = "k")
    void checkState() {}
  }

  public interface Task {
    void runTask();
  }

  @Decorator
  @Priority(1)
  @Dependent
  public static class LockedDecorator implements Task {
    @Inject @Delegate Task delegate;

    @Override
    @Locked(key = "k")
    public void runTask() {
      delegate.runTask();
    }
  }

  @Interceptor
  @Priority(1)
  @Locked(key = {})
  public static class LockedInterceptor {
    @AroundInvoke
    @Locked(key = "k")
    Object interceptCall(InvocationContext call) throws Exception {
      return call.proceed();
    }
  }

  @Alternative
  @ApplicationScoped
  public static class InactiveService {
    @Locked(key = "k")
    public void runTask() {}
  }

  public abstract static class BaseService {
    @Locked(key = "k")
    public void saveItem() {}
  }

  public static class InheritingService extends BaseService {}

  @Named("invalidService")
  @Dependent
  public static class Service extends BaseService implements Task {
    Service() {
      runTask();
    }

    @Override
    @Locked(key = "k")
    public void runTask() {}

    public void callSuper() {
      super.saveItem();
    }

    public void createInstance() {
      new EnabledService().runTask();
    }

    public void createSubclass() {
      new InheritingService().saveItem();
    }

    public Supplier<EnabledService> createSupplier() {
      return EnabledService::new;
    }

    @Locked(key = "{0}")
    public void lockPaddedId(PaddedId id) {}
  }

  public record PaddedId(long value) {
    @Override
    public String toString() {
      return String.format("%05d", value);
    }
  }

  @Named("enabledService")
  @Dependent
  public static class EnabledService {
    @Locked(key = "k")
    public void runTask() {}
  }

  @Named("factory")
  @Dependent
  public static class Factory {
    public void createInstance() {
      new InactiveService().runTask();
    }
  }
}
