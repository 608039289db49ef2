package dev.latchkey.internal.cdi.validation;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.engine.LockEngine;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports every validation error in one bean class's use of locks. */
public final class BeanClassValidator {
  /** The container calls these itself, and does not intercept them. */
  private static final List<Class<? extends Annotation>> CALLBACK_ANNOTATIONS =
      List.of(Inject.class, PostConstruct.class, PreDestroy.class, AroundInvoke.class);

  /** The timer service intercepts even a private method. By name, since Quarkus has no EJB API. */
  private static final Set<String> TIMER_ANNOTATIONS =
      Set.of("jakarta.ejb.Schedule", "jakarta.ejb.Schedules", "jakarta.ejb.Timeout");

  private static final String STATIC_METHOD_KIND = "a static method";

  private final Class<?> beanClass;
  private final Consumer<String> errors;

  BeanClassValidator(Class<?> beanClass, Consumer<String> errors) {
    this.beanClass = beanClass;
    this.errors = errors;
  }

  /** Returns whether the class has any {@link Locked} annotation, declared or inherited. */
  boolean validateMethods(LockedMethodRegistry methodRegistry) {
    boolean classLocked = !LockedAnnotationResolver.findOnClass(beanClass).isEmpty();
    Set<Class<?>> supertypes = TypeHierarchy.findNonJdkSupertypes(beanClass);
    validateClassAnnotations(supertypes, classLocked);
    List<Method> methods = new ArrayList<>();
    supertypes.forEach(type -> methods.addAll(List.of(type.getDeclaredMethods())));
    methods.removeIf(Method::isSynthetic);
    boolean hasLocks = classLocked;
    for (Method method : methods) {
      if (classLocked || !LockedAnnotationResolver.findOnMethod(method).isEmpty()) {
        hasLocks = true;
        validateMethod(method, MethodOverrides.findImplementation(method, methods), methodRegistry);
      }
    }
    return hasLocks;
  }

  /** Opens each named manager that the bean injects, so that an unknown name fails deployment. */
  void validateInjectedManagers(Function<String, LockEngine> engineLookup) {
    for (String managerName : InjectedManagers.findManagerNames(beanClass)) {
      reportIfInvalid(() -> engineLookup.apply(managerName));
    }
  }

  /** Returns whether a call of {@code method} by the container acquires a lock. */
  static boolean isLocked(Class<?> beanClass, Method method) {
    boolean instanceObserver = isObserver(method) && !Modifier.isStatic(method.getModifiers());
    return (describeIfNotIntercepted(method) == null || instanceObserver)
        && !LockedAnnotationResolver.findEffectiveAnnotations(beanClass, method).isEmpty();
  }

  static boolean isObserver(Method method) {
    return Arrays.stream(method.getParameterAnnotations())
        .flatMap(Arrays::stream)
        .anyMatch(
            annotation -> annotation instanceof Observes || annotation instanceof ObservesAsync);
  }

  public static String formatStaticMethodError(Class<?> type, Method method) {
    return formatInterceptionError(type, method, STATIC_METHOD_KIND);
  }

  private static String formatInterceptionError(Class<?> type, Method method, String methodKind) {
    return "@Locked on "
        + LockedMethod.formatMethodName(type, method)
        + (methodKind.equals(STATIC_METHOD_KIND)
            ? ": interception of a static method is not portable, so it could run"
            : ": the container never intercepts " + methodKind + ", so it would run")
        + " without its lock. Lock an ordinary method of the bean, or use"
        + " LockManager.";
  }

  private void validateClassAnnotations(Set<Class<?>> supertypes, boolean classLocked) {
    if (LockedAnnotationResolver.findOnStereotypes(beanClass).size() > 1) {
      errors.accept(
          "@Locked on "
              + beanClass.getName()
              + ": several of its stereotypes declare one. Keep one of them, and list all the keys"
              + " there.");
    }
    for (Class<?> type : supertypes) {
      if (type.isInterface() && !classLocked && type.isAnnotationPresent(Locked.class)) {
        errors.accept(
            "@Locked on "
                + type.getName()
                + " has no effect, since "
                + beanClass.getName()
                + " inherits no annotation from an interface. Put it on the class.");
      }
    }
  }

  /**
   * @param implementation the override of {@code method} in the bean class, or else {@code method}
   */
  private void validateMethod(
      Method method, Method implementation, LockedMethodRegistry methodRegistry) {
    boolean annotated = !LockedAnnotationResolver.findOnMethod(method).isEmpty();
    boolean overridden = !implementation.equals(method);
    String methodKind = describeIfNotIntercepted(method);
    if (methodKind != null) {
      if (annotated) {
        errors.accept(formatInterceptionError(beanClass, method, methodKind));
      }
    } else if (annotated && method.isDefault() && !overridden) {
      reportError(
          method,
          "it is a default method of "
              + method.getDeclaringClass().getName()
              + ", where Quarkus ignores the annotation, so it would run without its lock."
              + " Override it in the class, and put the annotation there.");
    } else if (!overridden) {
      reportIfInvalid(() -> methodRegistry.findLockedMethod(beanClass, method));
    } else if (annotated
        && LockedAnnotationResolver.findEffectiveAnnotations(beanClass, implementation).isEmpty()) {
      reportError(
          implementation,
          "it overrides a locked method of "
              + method.getDeclaringClass().getName()
              + " but does not inherit the annotation, so it would run without the lock. Repeat"
              + " the annotation.");
    }
  }

  /**
   * Returns the kind of {@code method} if the container never intercepts it, and otherwise null.
   */
  private static @Nullable String describeIfNotIntercepted(Method method) {
    if (Modifier.isPrivate(method.getModifiers()) && !isTimerCallback(method)) {
      return "a private method";
    } else if (Modifier.isStatic(method.getModifiers())) {
      return STATIC_METHOD_KIND;
    }
    return CALLBACK_ANNOTATIONS.stream()
        .filter(method::isAnnotationPresent)
        .findAny()
        .map(callback -> "a method with @" + callback.getSimpleName())
        .orElse(null);
  }

  private static boolean isTimerCallback(Method method) {
    return Arrays.stream(method.getAnnotations())
        .anyMatch(annotation -> TIMER_ANNOTATIONS.contains(annotation.annotationType().getName()));
  }

  private void reportError(Method method, String description) {
    errors.accept(
        "@Locked on " + LockedMethod.formatMethodName(beanClass, method) + ": " + description);
  }

  private void reportIfInvalid(Supplier<?> validation) {
    try {
      var unused = validation.get();
    } catch (IllegalArgumentException e) {
      errors.accept(String.valueOf(e.getMessage()));
    }
  }
}
