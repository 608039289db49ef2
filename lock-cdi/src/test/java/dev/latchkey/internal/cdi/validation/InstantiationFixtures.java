package dev.latchkey.internal.cdi.validation;

import dev.latchkey.Locked;
import jakarta.annotation.Nonnull;
import jakarta.enterprise.inject.spi.InterceptionFactory;
import jakarta.inject.Inject;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Beans for {@link InstantiationValidatorTest}. */
@SuppressWarnings({
  "unused",
  "NonFinalStaticField",
  "UnnecessaryMethodReference",
  "UnnecessaryAssignment"
})
final class InstantiationFixtures {
  private InstantiationFixtures() {}

  static class Service implements Runnable {
    @Override
    @Locked(key = "k")
    public void run() {}

    String getName() {
      return "service";
    }

    public static void main(String[] arguments) {
      new Service().run();
    }
  }

  abstract static class LockedBase {
    @Locked(key = "k")
    public void save() {}
  }

  static class Inheriting extends LockedBase {}

  static class Stub extends LockedBase {
    @Override
    public void save() {}
  }

  @InterceptorBinding
  @Locked(key = "k")
  @Retention(RetentionPolicy.RUNTIME)
  @interface Exclusive {}

  static class WithBinding {
    @Exclusive
    public void save() {}
  }

  static class NonBeanCaller {
    private final LockedBase stub = new Stub();

    void callInheritedMethod() {
      new Inheriting().save();
    }

    void callMethodWithBinding() {
      new WithBinding().save();
    }
  }

  static class UnsafeCaller {
    private static Object shared;
    @Nonnull private final Service service = new Service();

    void callDirectly() {
      new Service().run();
    }

    void callThroughInterface(Runnable other) {
      Runnable task = other == null ? new Service() : other;
      task.run();
    }

    void callInLambda(List<String> items) {
      Service local = new Service();
      items.forEach(item -> local.run());
    }

    Runnable createReference() {
      return new Service()::run;
    }

    void callFactoryResult() {
      createService().run();
    }

    private Service createService() {
      return new Service();
    }

    static void storeInStaticField() {
      shared = new Service();
    }

    void passToExecutor(Executor executor) {
      executor.execute(new Service());
    }

    Thread passToConstructor() {
      return new Thread(null, new Service(), "worker");
    }

    void callConstructorReference(Optional<Service> optional) {
      optional.orElseGet(Service::new).run();
    }

    Runnable createAnonymous() {
      return new Runnable() {
        @Override
        public void run() {
          new Service().run();
        }
      };
    }
  }

  static class SafeCaller {
    @Inject Service injected = new Service();
    private final Service delegate = new Service();
    private Service intercepted;

    String callUnlockedMethod() {
      injected.run();
      return new Service().getName();
    }

    void interceptNewInstance(InterceptionFactory<Service> factory) {
      intercepted = factory.createInterceptedInstance(new Service());
      intercepted.run();
    }

    String passAsObject() {
      return Objects.toString(new Service());
    }

    Service interceptConstructorReference(InterceptionFactory<Service> factory) {
      Supplier<Service> supplier = Service::new;
      return factory.createInterceptedInstance(supplier.get());
    }

    Service interceptField(InterceptionFactory<Service> factory) {
      return factory.createInterceptedInstance(delegate);
    }
  }
}
