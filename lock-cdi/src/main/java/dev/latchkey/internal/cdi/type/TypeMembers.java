package dev.latchkey.internal.cdi.type;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Reflection queries on types from libraries that Latchkey does not depend on. */
public final class TypeMembers {
  private TypeMembers() {}

  public static boolean hasSupertype(Class<?> type, Set<String> supertypeNames) {
    return TypeHierarchy.findSupertypes(type).stream()
        .map(Class::getName)
        .anyMatch(supertypeNames::contains);
  }

  public static List<Method> getAbstractMethods(Class<?> type) {
    return getInstanceMethods(type).stream()
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .toList();
  }

  /** Returns the public instance methods, or none if one of them mentions an absent class. */
  static List<Method> getInstanceMethods(Class<?> type) {
    try {
      return Arrays.stream(type.getMethods())
          .filter(method -> !Modifier.isStatic(method.getModifiers()))
          .toList();
    } catch (LinkageError optionalDependencyMissing) {
      return List.of();
    }
  }

  public static boolean hasMethod(Class<?> type, Predicate<Method> predicate) {
    return getInstanceMethods(type).stream().anyMatch(predicate);
  }

  /**
   * Returns a record's components, or the fields that are public or have a getter. Classes of the
   * JDK, and those that mention an absent class, have none.
   */
  public static List<Field> getPropertyFields(Class<?> type) {
    try {
      return TypeHierarchy.findNonJdkSupertypes(type).stream()
          .flatMap(supertype -> Arrays.stream(supertype.getDeclaredFields()))
          .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
          .filter(field -> Modifier.isPublic(field.getModifiers()) || hasGetter(type, field))
          .toList();
    } catch (LinkageError optionalDependencyMissing) {
      return List.of();
    }
  }

  private static boolean hasGetter(Class<?> type, Field field) {
    return hasMethod(
        type,
        method ->
            method.getParameterCount() == 0
                && (method.getName().equals(field.getName())
                    || method.getName().equalsIgnoreCase("get" + field.getName())));
  }
}
