package dev.latchkey.internal.cdi.key;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The structural part of {@link KeyTypeRule} for records, enums and classes outside the JDK. A
 * value class is not an entity, inherits no state from the JDK, declares {@code equals} and a
 * {@code toString} that {@link ToStringAnalyzer} accepts, and prints only effectively final fields.
 */
final class ValueClass {
  private ValueClass() {}

  /**
   * Returns the fields that the text of {@code type} may depend on.
   *
   * @param isExactType false if a subclass could still add the required methods
   * @throws KeyTypeException if {@code type} is not a value class
   */
  static List<Field> validateAndGetFields(Class<?> type, boolean isExactType) {
    Entities.rejectEntity(type);
    boolean isEnum = Enum.class.isAssignableFrom(type);
    if (isEnum && !declaresMethod(type, "toString")) {
      // Enum.toString() returns the constant's name, whatever its fields contain.
      return List.of();
    } else if (isExactType && !isEnum) {
      validateMethods(type);
    }
    List<Field> fields = new ArrayList<>(findInstanceFields(type));
    if (isAnalyzable(type)) {
      ToStringSummary summary = ToStringAnalyzer.getSummary(type);
      if (summary.violation() != null) {
        throw createException(type, summary.violation());
      }
      fields.removeIf(field -> !summary.inputFields().contains(field.getName()));
    } else {
      fields.removeIf(ValueClass::isCacheField);
    }
    for (Field field : fields) {
      // Jakarta Persistence defines an embeddable as a value, and forbids final fields in it.
      if (!Entities.isEmbeddable(type) && !FieldWrites.isEffectivelyFinal(field)) {
        throw createException(
            type,
            "which has the non-final field "
                + field.getName()
                + " that can change after construction");
      }
    }
    return List.copyOf(fields);
  }

  /** Returns whether the text of {@code type} includes the {@code toString()} of {@code field}. */
  static boolean printsField(Class<?> type, Field field) {
    return isAnalyzable(type)
        && ToStringAnalyzer.getSummary(type).printedFields().contains(field.getName());
  }

  /** Returns whether {@code type} and all its subtypes use the identity hash code. */
  static boolean alwaysHasIdentityHash(Class<?> type) {
    return Enum.class.isAssignableFrom(type)
        || (Modifier.isFinal(type.getModifiers())
            && findMethod(type, "hashCode").getDeclaringClass() == Object.class);
  }

  /**
   * @throws KeyTypeException if {@code type} inherits a field from the JDK
   */
  static List<Field> findInstanceFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type;
        owner != null && owner != Enum.class;
        owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          if (KeyTypeRule.isJdkType(owner)) {
            throw KeyTypeRule.createJdkTypeException(type);
          }
          fields.add(field);
        }
      }
    }
    return fields;
  }

  /** Immutable classes memoize their hash code or text in a non-final field. */
  static boolean isCacheField(Field field) {
    return !Modifier.isFinal(field.getModifiers())
        && (Modifier.isTransient(field.getModifiers())
            || (field.getType() == int.class
                && field.getName().matches("(?i)_?(cached)?hash(code)?")));
  }

  /** Hibernate's bytecode enhancement routes field reads through fields of its own. */
  static boolean isInstrumentation(Field field) {
    return field.getName().startsWith("$$_hibernate_");
  }

  private static boolean isAnalyzable(Class<?> type) {
    return declaresMethod(type, "toString")
        && (Enum.class.isAssignableFrom(type)
            || (!Modifier.isAbstract(type.getModifiers())
                && declaresMethod(type, "equals", Object.class)));
  }

  private static boolean declaresMethod(Class<?> type, String name, Class<?>... parameterTypes) {
    return !KeyTypeRule.isJdkType(findMethod(type, name, parameterTypes).getDeclaringClass());
  }

  private static void validateMethods(Class<?> type) {
    if (findMethod(type, "toString").getDeclaringClass() == Object.class) {
      throw createException(type, "which has no toString() of its own");
    } else if (!declaresMethod(type, "toString")) {
      throw KeyTypeRule.createJdkTypeException(type);
    } else if (findMethod(type, "equals", Object.class).getDeclaringClass() == Object.class) {
      throw createException(type, "which has no equals() of its own, so it is not a value class");
    }
  }

  private static Method findMethod(Class<?> type, String name, Class<?>... parameterTypes) {
    try {
      return (type.isInterface() ? Object.class : type).getMethod(name, parameterTypes);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type + " has no " + name + Arrays.toString(parameterTypes), e);
    }
  }

  private static KeyTypeException createException(Class<?> type, String violation) {
    return new KeyTypeException(
        "is a "
            + type.getName()
            + ", "
            + violation
            + ". Name one of its properties, such as its id");
  }
}
