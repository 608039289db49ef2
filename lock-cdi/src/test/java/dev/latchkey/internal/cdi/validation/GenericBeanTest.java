package dev.latchkey.internal.cdi.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import dev.latchkey.internal.cdi.LockEngineRegistry;
import dev.latchkey.internal.cdi.method.InvocationMode;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.config.PropertySource;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A method of a generic base class is resolved against the bean class. */
class GenericBeanTest {
  @AutoClose
  private final LockEngineRegistry engineRegistry =
      new LockEngineRegistry(PropertySource.of(Map.of("lock.store", "memory")));

  private final LockedMethodRegistry methodRegistry =
      new LockedMethodRegistry(engineRegistry::getOrOpenEngine, engineRegistry.getPropertySource());

  private LockedMethod compileMethod(Class<?> beanClass, String methodName) {
    Method method =
        Arrays.stream(beanClass.getMethods())
            .filter(candidate -> candidate.getName().equals(methodName))
            .findAny()
            .orElseThrow();
    return methodRegistry.findLockedMethod(beanClass, method).orElseThrow();
  }

  record Order(long id) {}

  record Box<V>(V value) {}

  record OrderBox<V extends Order>(V value) {}

  static class Repository<T, R> {
    @Locked(key = "{entity.id}")
    public R save(T entity) {
      throw new UnsupportedOperationException();
    }

    @Locked(key = {"{box.value.id}", "{bounded.value.id}"})
    public void saveBoxes(Box<? extends T> box, OrderBox<?> bounded) {}

    @Locked(key = "{entities}")
    public void saveAll(T[] entities) {}

    @Locked(key = "k", onBusy = OnBusy.SKIP)
    public R cleanUp() {
      throw new UnsupportedOperationException();
    }
  }

  static class OptionalRepository<X> extends Repository<X, Optional<X>> {}

  static class OrderRepository extends OptionalRepository<Order> {}

  /** Being public, it gets a bridge for each method of its base class, without the generics. */
  public static class PublicOrderRepository extends OptionalRepository<Order> {}

  static class AsyncOrderRepository extends Repository<Order, CompletionStage<Void>> {}

  static class DoubleRepository extends OptionalRepository<Double> {}

  @ParameterizedTest
  @ValueSource(
      classes = {OrderRepository.class, PublicOrderRepository.class, AsyncOrderRepository.class})
  void resolvesPlaceholderPropertiesAgainstTypeArguments(Class<?> beanClass) {
    List<String> errors = new ArrayList<>();
    new BeanClassValidator(beanClass, errors::add).validateMethods(methodRegistry);

    assertThat(errors).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compileMethod(beanClass, "save").createRequest(new Object[] {null}))
        .withMessageContaining("{entity.id} is null");
  }

  @Test
  void derivesInvocationModeFromTypeArgument() {
    assertThat(compileMethod(AsyncOrderRepository.class, "cleanUp").getInvocationMode())
        .isEqualTo(InvocationMode.STAGE);
    assertThat(compileMethod(OrderRepository.class, "cleanUp").getInvocationMode())
        .isEqualTo(InvocationMode.BLOCKING);
  }

  @Test
  void rejectsTypeArgumentThatIsInvalidInKey() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compileMethod(DoubleRepository.class, "saveAll"))
        .withMessageContaining("floating-point");
  }
}
