package dev.latchkey.it;

import dev.latchkey.LockContext;
import dev.latchkey.LockKey;
import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Stereotype;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The beans that {@link InterceptorScenarios} calls. */
public final class InterceptedBeans {
  private InterceptedBeans() {}

  @Stereotype
  @Locked(key = "stereotype")
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE)
  public @interface LockedStereotype {}

  public record Order(@Nullable String user) {}

  public interface DefaultMethodInterface {
    default <T> T callDefaultMethod(Supplier<T> work) {
      return work.get();
    }
  }

  @ApplicationScoped
  @LockedStereotype
  @Locked(key = "class")
  public static class ClassAnnotatedBean implements DefaultMethodInterface {
    public <T> T callUnannotatedMethod(Supplier<T> work) {
      return work.get();
    }

    @Locked(key = "method")
    public <T> T callAnnotatedMethod(Supplier<T> work) {
      return work.get();
    }
  }

  @Locked(key = "superclass")
  public abstract static class AnnotatedSuperclass {
    public <T> T callInheritedMethod(Supplier<T> work) {
      return work.get();
    }
  }

  @ApplicationScoped
  public static class InheritingBean extends AnnotatedSuperclass {
    public <T> T callDeclaredMethod(Supplier<T> work) {
      return work.get();
    }
  }

  @ApplicationScoped
  @LockedStereotype
  public static class StereotypedBean {
    public <T> T callUnannotatedMethod(Supplier<T> work) {
      return work.get();
    }
  }

  @ApplicationScoped
  @SuppressWarnings("NullAway.Init") // The container injects the field.
  public static class KeyTemplateBean implements Function<Order, String> {
    @Inject LockContext context;

    @Locked(key = "item:{items}", waitFor = "100ms")
    public <T> T lockListElements(@LockKey("items") List<String> items, Supplier<T> work) {
      return work.get();
    }

    @Locked(key = "item:{0}")
    public <T> T lockArrayElements(String[] items, Supplier<T> work) {
      return work.get();
    }

    @Override
    @Locked(key = "user:{order.user}")
    public String apply(@LockKey("order") Order order) {
      return context.current().token("user:" + order.user()) > 0 ? "locked" : "not locked";
    }

    /** The call is made by reflection, which the deployment validation does not analyze. */
    public String invokeOnThis() {
      try {
        return (String)
            KeyTemplateBean.class.getMethod("apply", Order.class).invoke(this, new Order("self"));
      } catch (ReflectiveOperationException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : new RuntimeException(e);
      }
    }
  }

  public abstract static class Repository<E> {
    @Locked(key = "saved:{0.user}")
    public <T> T saveEntity(E entity, Supplier<T> work) {
      return work.get();
    }
  }

  @ApplicationScoped
  public static class OrderRepository extends Repository<Order> {}

  /** Returns an injected bean, which deployment validation cannot tell from a new instance. */
  @ApplicationScoped
  public static class AliasProducer {
    @Produces
    @Named("base")
    AnnotatedSuperclass produceAlias(InheritingBean bean) {
      return bean;
    }
  }
}
