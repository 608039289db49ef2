package dev.latchkey.internal.cdi.result;

import dev.latchkey.internal.cdi.type.ResolvedType;
import dev.latchkey.internal.cdi.type.TypeMembers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Searches a result type and the types that it wraps: arguments, elements and properties. */
public final class ResultTypes {
  /** Ends the recursion on a bound such as {@code E extends Comparable<E>}. */
  private static final int MAX_DEPTH = 8;

  private ResultTypes() {}

  /** Returns a lazy type that a value of {@code resultType} is or contains. */
  public static Optional<Class<?>> findLazyType(ResolvedType resultType) {
    Set<Class<?>> types = collectTypes(resultType);
    return types.stream()
        .filter(type -> LazyTypes.isLazy(type) || LazyTypes.isFunction(type))
        .findFirst()
        .or(() -> types.stream().flatMap(type -> findLazyProperty(type).stream()).findFirst());
  }

  /**
   * Returns whether a collection in a {@code resultType} may have elements of an undeclared type.
   */
  public static boolean hidesElementTypes(ResolvedType resultType) {
    return collectTypes(resultType).stream()
        .anyMatch(type -> type == Object.class || ResultKind.of(type) == ResultKind.RESPONSE);
  }

  /**
   * Returns whether {@code method} has a lazy return type but no pending work. Servlets and filters
   * inherit one such method, which their class-level annotation covers.
   */
  public static boolean returnsConstantData(Method method) {
    return method.getName().equals("getInitParameterNames")
        && method.getDeclaringClass().getPackageName().equals("jakarta.servlet");
  }

  private static Set<Class<?>> collectTypes(ResolvedType resultType) {
    Set<Class<?>> types = new LinkedHashSet<>();
    collectTypes(resultType, 0, types);
    return types;
  }

  private static void collectTypes(ResolvedType type, int depth, Set<Class<?>> types) {
    boolean firstVisit = types.add(type.getRawType());
    if (depth == MAX_DEPTH
        || type.getRawType() == Class.class
        || LazyTypes.isEnumOrEntity(type.getRawType())) {
      return;
    }
    List<ResolvedType> wrappedTypes = new ArrayList<>();
    for (var parameter : type.getRawType().getTypeParameters()) {
      wrappedTypes.add(type.resolveType(parameter));
    }
    if (type.getRawType().isArray()
        || (wrappedTypes.isEmpty() && Collection.class.isAssignableFrom(type.getRawType()))) {
      wrappedTypes.add(type.getElementType());
    }
    if (firstVisit && type.getRawType().isRecord()) {
      for (Field component : TypeMembers.getPropertyFields(type.getRawType())) {
        wrappedTypes.add(type.resolveType(component.getGenericType()));
      }
    }
    wrappedTypes.forEach(wrappedType -> collectTypes(wrappedType, depth + 1, types));
  }

  /** Not recursive, and not for functions: an ordinary object may refer to anything indirectly. */
  private static Optional<Class<?>> findLazyProperty(Class<?> type) {
    if (LazyTypes.isEnumOrEntity(type)) {
      return Optional.empty();
    }
    return TypeMembers.getPropertyFields(type).stream()
        .<Class<?>>map(Field::getType)
        .filter(LazyTypes::isLazy)
        .findFirst();
  }
}
