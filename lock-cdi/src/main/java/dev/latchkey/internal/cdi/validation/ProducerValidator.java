package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds locked classes whose instances come from a producer, which no container intercepts. */
final class ProducerValidator {
  /**
   * A bean's class and types, as the container reports them.
   *
   * @param beanClass for a producer, the class that declares it
   */
  record BeanDefinition(Class<?> beanClass, List<Class<?>> types) {
    boolean isProduced() {
      return !types.stream().allMatch(type -> type.isAssignableFrom(beanClass));
    }
  }

  /** A producer with a parameter of one of these types requests interception. */
  private static final Set<String> INTERCEPTION_FACTORY_TYPES =
      Set.of(
          "jakarta.enterprise.inject.spi.InterceptionFactory", "io.quarkus.arc.InterceptionProxy");

  /** With one of these types, a producer can create an intercepted instance of a non-bean class. */
  private static final Set<String> BEAN_CONTAINER_TYPES =
      Set.of(
          "jakarta.enterprise.inject.spi.BeanManager",
          "jakarta.enterprise.inject.spi.BeanContainer");

  private final List<BeanDefinition> beans;
  private final LockedMethodRegistry methodRegistry;
  private final Consumer<String> errors;
  private final Consumer<String> warnings;

  ProducerValidator(
      List<BeanDefinition> beans,
      LockedMethodRegistry methodRegistry,
      Consumer<String> errors,
      Consumer<String> warnings) {
    this.beans = beans;
    this.methodRegistry = methodRegistry;
    this.errors = errors;
    this.warnings = warnings;
  }

  void validateProducedBean(BeanDefinition bean) {
    Class<?> declaringClass = bean.beanClass();
    for (Class<?> type : bean.types()) {
      boolean isMostSpecific =
          bean.types().stream().noneMatch(other -> other != type && type.isAssignableFrom(other));
      if (isMostSpecific && LockedAnnotationResolver.hasLocks(type)) {
        validateProducedType(declaringClass, type);
      }
    }
  }

  private void validateProducedType(Class<?> declaringClass, Class<?> type) {
    List<Method> producers =
        Arrays.stream(declaringClass.getDeclaredMethods())
            .filter(method -> type.isAssignableFrom(method.getReturnType()))
            .toList();
    String messagePrefix =
        "@Locked on " + type.getName() + ": a producer in " + declaringClass.getName();
    String remedy =
        " Make the class a bean, by giving it a scope and removing the producer, or have the"
            + " producer take an InterceptionFactory (on Quarkus, an InterceptionProxy).";
    if (!producers.isEmpty()
        && producers.stream()
            .allMatch(producer -> hasParameterType(producer, INTERCEPTION_FACTORY_TYPES))) {
      if (!type.isInterface()) {
        new BeanClassValidator(type, errors).validateMethods(methodRegistry);
      }
    } else if (mayBeIntercepted(declaringClass, type, producers)) {
      warnings.accept(
          messagePrefix
              + " supplies it. Unless that returns an instance that the container created, the"
              + " methods run without their lock."
              + remedy);
    } else {
      errors.accept(
          messagePrefix
              + " creates it, and the container does not intercept such an object, so the methods"
              + " would run without their lock."
              + remedy);
    }
  }

  private boolean mayBeIntercepted(Class<?> declaringClass, Class<?> type, List<Method> producers) {
    List<Class<?>> fieldTypes =
        TypeHierarchy.findSupertypes(declaringClass).stream()
            .flatMap(supertype -> Arrays.stream(supertype.getDeclaredFields()))
            .<Class<?>>map(Field::getType)
            .toList();
    boolean isSyntheticBean =
        producers.isEmpty() && fieldTypes.stream().noneMatch(type::isAssignableFrom);
    return isSyntheticBean
        || beans.stream()
            .anyMatch(bean -> !bean.isProduced() && type.isAssignableFrom(bean.beanClass()))
        || producers.stream()
            .anyMatch(
                producer ->
                    hasParameterType(producer, INTERCEPTION_FACTORY_TYPES)
                        || hasParameterType(producer, BEAN_CONTAINER_TYPES))
        || fieldTypes.stream().map(Class::getName).anyMatch(BEAN_CONTAINER_TYPES::contains);
  }

  private static boolean hasParameterType(Method producer, Set<String> typeNames) {
    return Stream.of(producer.getParameterTypes())
        .map(Class::getName)
        .anyMatch(typeNames::contains);
  }

  /**
   * Returns the type arguments of all {@link #INTERCEPTION_FACTORY_TYPES} parameters of the
   * producers.
   */
  static Set<Class<?>> findInterceptedClasses(List<BeanDefinition> beans) {
    Set<Class<?>> interceptedClasses = new HashSet<>();
    for (BeanDefinition bean : beans) {
      if (!bean.isProduced()) {
        continue;
      }
      ResolvedType declaringClass = new ResolvedType(bean.beanClass());
      for (Method method : bean.beanClass().getDeclaredMethods()) {
        for (Parameter parameter : method.getParameters()) {
          if (INTERCEPTION_FACTORY_TYPES.contains(parameter.getType().getName())
              && parameter.getParameterizedType() instanceof ParameterizedType factory) {
            interceptedClasses.add(
                declaringClass.resolveType(factory.getActualTypeArguments()[0]).getRawType());
          }
        }
      }
    }
    return interceptedClasses;
  }
}
