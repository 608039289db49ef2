package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.function.Consumer;

/** Rejects {@code @Locked} on a class that the container neither manages nor intercepts. */
final class NonBeanValidator {
  private NonBeanValidator() {}

  /**
   * @param managedClasses the classes that are intercepted, or would be if they were enabled
   */
  static void validateClass(
      Class<?> type, Collection<Class<?>> managedClasses, Consumer<String> errors) {
    boolean interceptor = ComponentTypes.isInterceptor(type);
    boolean hasLockedStaticMethod = false;
    boolean hasLockedInstanceMethod = false;
    for (Method method : type.getDeclaredMethods()) {
      if (LockedAnnotationResolver.findOnMethod(method).isEmpty()) {
        continue;
      }
      if (Modifier.isStatic(method.getModifiers())) {
        hasLockedStaticMethod = true;
        errors.accept(BeanClassValidator.formatStaticMethodError(type, method));
      } else {
        hasLockedInstanceMethod = true;
      }
    }
    // On an interceptor class, the annotation is the interceptor's binding.
    boolean needsInterception = hasLockedInstanceMethod || !(interceptor || hasLockedStaticMethod);
    if (!needsInterception) {
      return;
    }
    if (interceptor || ComponentTypes.isDecorator(type)) {
      reportError(
          type,
          "interceptors and decorators are not intercepted",
          "Put the annotation on the target bean.",
          errors);
      return;
    }
    if (Modifier.isAbstract(type.getModifiers())
        || managedClasses.stream().anyMatch(type::isAssignableFrom)) {
      return;
    }
    if (ComponentTypes.isEntity(type)) {
      reportError(
          type, "JPA entities are not intercepted", "Move the locked code to a bean.", errors);
    } else if (ComponentTypes.isVetoed(type)) {
      reportError(
          type,
          "@Vetoed keeps it from being a bean",
          "Remove @Vetoed, or use LockManager.",
          errors);
    } else {
      reportError(
          type,
          "the class is not a CDI bean",
          "Give it a scope such as @ApplicationScoped or @Dependent and inject it, or use"
              + " LockManager.",
          errors);
    }
  }

  private static void reportError(
      Class<?> type, String cause, String remedy, Consumer<String> errors) {
    errors.accept(
        "@Locked on "
            + type.getName()
            + ": "
            + cause
            + ", so its methods would run without their lock. "
            + remedy);
  }
}
