package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** Determines by reflection which method overrides another. */
final class MethodOverrides {
  private MethodOverrides() {}

  /** Returns the first of {@code candidates} that overrides {@code method}, or {@code method}. */
  static Method findImplementation(Method method, List<Method> candidates) {
    return candidates.stream()
        .filter(candidate -> isOverride(candidate, method))
        .findFirst()
        .orElse(method);
  }

  private static boolean isOverride(Method method, Method inherited) {
    Class<?> type = method.getDeclaringClass();
    Class<?> supertype = inherited.getDeclaringClass();
    // A class's method also implements an interface that only a subclass declares.
    boolean takesPrecedence =
        !type.equals(supertype)
            && (supertype.isAssignableFrom(type)
                || (supertype.isInterface() && !type.isInterface()));
    // With narrower parameter types, a method overrides only if it has a bridge, or else overloads.
    return takesPrecedence
        && !Modifier.isPrivate(inherited.getModifiers())
        && LockedAnnotationResolver.hasOverridingSignature(method, inherited)
        && Arrays.stream(type.getDeclaredMethods())
            .anyMatch(
                declared ->
                    declared.getName().equals(inherited.getName())
                        && Arrays.equals(
                            declared.getParameterTypes(), inherited.getParameterTypes())
                        && LockedAnnotationResolver.resolveBridgeMethod(declared).equals(method));
  }
}
