package dev.latchkey.internal.cdi.method;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import jakarta.enterprise.inject.Stereotype;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the {@link Locked} annotations that apply to a method. It uses reflection, because the
 * containers' binding metadata differs, and some omit repeated annotations.
 */
public final class LockedAnnotationResolver {
  private LockedAnnotationResolver() {}

  /** Returns the annotations of {@code method}, or else those of {@code beanClass}. */
  public static List<Locked> findEffectiveAnnotations(Class<?> beanClass, Method method) {
    List<Locked> methodAnnotations = findOnMethod(method);
    if (!methodAnnotations.isEmpty()
        || overridesObjectMethod(method)
        || excludesClassInterceptors(method)) {
      return methodAnnotations;
    }
    return findOnClass(beanClass);
  }

  /** Returns whether {@code type}, a supertype, or a method of either has the annotation. */
  public static boolean hasLocks(Class<?> type) {
    return TypeHierarchy.findNonJdkSupertypes(type).stream()
        .anyMatch(
            supertype ->
                !findOnClass(supertype).isEmpty()
                    || Arrays.stream(supertype.getDeclaredMethods())
                        .anyMatch(method -> !findOnMethod(method).isEmpty()));
  }

  /** Returns the annotations declared on {@code method}, or else those of its bindings. */
  public static List<Locked> findOnMethod(Method method) {
    // A fast path, because startup calls this for every method of every bean.
    if (method.getDeclaredAnnotations().length == 0) {
      return List.of();
    }
    List<Locked> declared = List.of(method.getAnnotationsByType(Locked.class));
    return declared.isEmpty() ? findOnStereotypes(method) : declared;
  }

  /**
   * Returns the annotation that {@code beanClass} declares or inherits, or else its stereotypes'.
   */
  public static List<Locked> findOnClass(Class<?> beanClass) {
    Locked declared = beanClass.getAnnotation(Locked.class);
    return declared == null ? findOnStereotypes(beanClass) : List.of(declared);
  }

  /**
   * Returns the target of {@code method} if it is a bridge. A call through a generic interface may
   * be intercepted as the bridge, whose types are erased.
   */
  public static Method resolveBridgeMethod(Method method) {
    if (!method.isBridge()) {
      return method;
    }
    List<Method> targets =
        Arrays.stream(method.getDeclaringClass().getDeclaredMethods())
            .filter(
                candidate ->
                    !candidate.isBridge()
                        && hasOverridingSignature(candidate, method)
                        && findOnMethod(candidate).equals(findOnMethod(method)))
            .toList();
    return targets.size() == 1 ? targets.getFirst() : findInheritedTarget(method);
  }

  /**
   * A public class also gets a bridge for each public method of a base class that is not public.
   */
  private static Method findInheritedTarget(Method bridge) {
    Class<?> superclass = bridge.getDeclaringClass().getSuperclass();
    try {
      Method inherited =
          superclass == null
              ? bridge
              : superclass.getMethod(bridge.getName(), bridge.getParameterTypes());
      return !inherited.isBridge() && findOnMethod(inherited).equals(findOnMethod(bridge))
          ? inherited
          : bridge;
    } catch (NoSuchMethodException e) {
      return bridge;
    }
  }

  /**
   * Returns whether {@code method} has the signature of {@code inherited}, or a specialization of
   * it.
   */
  public static boolean hasOverridingSignature(Method method, Method inherited) {
    return method.getName().equals(inherited.getName())
        && method.getParameterCount() == inherited.getParameterCount()
        && IntStream.range(0, method.getParameterCount())
            .allMatch(
                i ->
                    inherited.getParameterTypes()[i].isAssignableFrom(
                        method.getParameterTypes()[i]));
  }

  /**
   * Returns the annotations on the stereotypes and interceptor bindings of {@code element},
   * transitively.
   */
  public static List<Locked> findOnStereotypes(AnnotatedElement element) {
    return List.copyOf(findOnStereotypes(element, new HashSet<>()));
  }

  private static Set<Locked> findOnStereotypes(AnnotatedElement element, Set<Class<?>> visited) {
    Set<Locked> annotations = new LinkedHashSet<>();
    for (Annotation annotation : element.getAnnotations()) {
      Class<? extends Annotation> type = annotation.annotationType();
      if ((type.isAnnotationPresent(Stereotype.class)
              || type.isAnnotationPresent(InterceptorBinding.class))
          && visited.add(type)) {
        Locked metaAnnotation = type.getAnnotation(Locked.class);
        annotations.addAll(
            metaAnnotation == null ? findOnStereotypes(type, visited) : Set.of(metaAnnotation));
      }
    }
    return annotations;
  }

  private static boolean excludesClassInterceptors(Method method) {
    return Arrays.stream(method.getAnnotations())
        .anyMatch(
            annotation ->
                annotation.annotationType().getName().equals("io.quarkus.arc.NoClassInterceptors"));
  }

  private static boolean overridesObjectMethod(Method method) {
    return Arrays.stream(Object.class.getDeclaredMethods())
        .anyMatch(
            objectMethod ->
                objectMethod.getName().equals(method.getName())
                    && Arrays.equals(objectMethod.getParameterTypes(), method.getParameterTypes()));
  }
}
