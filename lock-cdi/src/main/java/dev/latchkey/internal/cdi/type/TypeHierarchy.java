package dev.latchkey.internal.cdi.type;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Traverses class hierarchies. */
public final class TypeHierarchy {
  private TypeHierarchy() {}

  /** Returns {@code type}, its superclasses and all their interfaces. */
  public static Set<Class<?>> findSupertypes(Class<?> type) {
    Set<Class<?>> supertypes = new LinkedHashSet<>();
    collectSupertypes(type, supertypes);
    return supertypes;
  }

  /** Returns the {@link #findSupertypes supertypes} outside the {@code java} packages. */
  public static Set<Class<?>> findNonJdkSupertypes(Class<?> type) {
    Set<Class<?>> supertypes = findSupertypes(type);
    supertypes.removeIf(supertype -> supertype.getName().startsWith("java."));
    return supertypes;
  }

  private static void collectSupertypes(@Nullable Class<?> type, Set<Class<?>> supertypes) {
    if (type != null && supertypes.add(type)) {
      collectSupertypes(type.getSuperclass(), supertypes);
      for (Class<?> superinterface : type.getInterfaces()) {
        collectSupertypes(superinterface, supertypes);
      }
    }
  }
}
