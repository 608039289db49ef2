package dev.latchkey.internal.cdi.method;

import dev.latchkey.Locked;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.engine.LockEngine;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Compiles each locked method once per bean class. Thread-safe. */
public final class LockedMethodRegistry {
  private final Function<String, LockEngine> engineLookup;
  private final PropertySource properties;
  private final Map<Class<?>, Map<Method, Optional<LockedMethod>>> methodsByBeanClass =
      new ConcurrentHashMap<>();

  /**
   * Creates an empty registry.
   *
   * @param engineLookup returns the engine for a manager name, or throws {@link
   *     IllegalArgumentException}
   * @param properties resolves the property references in annotations
   */
  public LockedMethodRegistry(
      Function<String, LockEngine> engineLookup, PropertySource properties) {
    this.engineLookup = engineLookup;
    this.properties = properties;
  }

  /**
   * Returns the compiled {@code method}, or empty if a class-level annotation does not cover it, as
   * with {@code toString}.
   *
   * @throws IllegalArgumentException if its annotations or signature are invalid
   */
  public Optional<LockedMethod> findLockedMethod(Class<?> beanClass, Method method) {
    Map<Method, Optional<LockedMethod>> methods =
        methodsByBeanClass.computeIfAbsent(beanClass, unused -> new ConcurrentHashMap<>());
    Optional<LockedMethod> cached = methods.get(method);
    return cached != null
        ? cached
        : methods.computeIfAbsent(
            method,
            unused ->
                compileMethod(beanClass, LockedAnnotationResolver.resolveBridgeMethod(method)));
  }

  private Optional<LockedMethod> compileMethod(Class<?> beanClass, Method method) {
    List<Locked> annotations = LockedAnnotationResolver.findEffectiveAnnotations(beanClass, method);
    if (!annotations.isEmpty()) {
      return Optional.of(
          new LockedMethod(beanClass, method, annotations, engineLookup, properties));
    } else if (LockedAnnotationResolver.findOnClass(beanClass).isEmpty()) {
      throw new IllegalStateException(
          "@Locked applies to "
              + LockedMethod.formatMethodName(beanClass, method)
              + ", but is not declared on that method, its class or a stereotype. An annotation"
              + " that an extension adds cannot be read. Declare it in the source code.");
    }
    return Optional.empty();
  }
}
