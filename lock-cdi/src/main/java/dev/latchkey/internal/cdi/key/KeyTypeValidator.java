package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.type.ResolvedType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Applies {@link KeyTypeRule} to a declared type at startup. What only a subtype can decide, as
 * with {@code Object} or an interface, is left to {@link KeyValueValidator}.
 */
final class KeyTypeValidator {
  /** The types being validated, outermost first. A recursive occurrence is left to the call. */
  private final List<Class<?>> enclosingTypes = new ArrayList<>();

  private KeyTypeValidator() {}

  /**
   * @throws KeyTypeException if the rule rejects the values of {@code type}
   */
  static void validate(ResolvedType type) {
    new KeyTypeValidator().validateType(type);
  }

  private void validateType(ResolvedType type) {
    switch (KeyTypeRule.classify(type.getRawType())) {
      case SCALAR -> {}
      case CONTAINER -> {
        if (enclosingTypes.isEmpty()) {
          throw KeyTypeRule.createContainerException(type.getRawType());
        }
        validateOnce(type, () -> resolveElementTypes(type).forEach(this::validateType));
      }
      case VALUE_CLASS -> validateOnce(type, () -> validateFields(type));
    }
  }

  private void validateOnce(ResolvedType type, Runnable validation) {
    if (!enclosingTypes.contains(type.getRawType())) {
      enclosingTypes.add(type.getRawType());
      validation.run();
      enclosingTypes.removeLast();
    }
  }

  private void validateFields(ResolvedType type) {
    boolean isExactType = Modifier.isFinal(type.getRawType().getModifiers());
    for (Field field : ValueClass.validateAndGetFields(type.getRawType(), isExactType)) {
      ResolvedType fieldType = type.resolveType(field.getGenericType());
      try {
        if (fieldType.getRawType().isArray() && ValueClass.printsField(type.getRawType(), field)) {
          throw KeyTypeRule.createContainerException(fieldType.getRawType());
        }
        validateType(fieldType);
      } catch (KeyTypeException e) {
        throw e.nestInField(field.getName());
      }
    }
  }

  private static List<ResolvedType> resolveElementTypes(ResolvedType container) {
    if (container.getRawType().isArray()) {
      return List.of(container.getElementType());
    }
    return Stream.<Class<?>>of(Collection.class, Map.class, Optional.class)
        .filter(supertype -> supertype.isAssignableFrom(container.getRawType()))
        .<TypeVariable<?>>flatMap(supertype -> Stream.of(supertype.getTypeParameters()))
        .map(container::resolveType)
        .toList();
  }
}
