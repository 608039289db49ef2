package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.key.KeyTypeRule.Category;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@link KeyTypeRule} to the runtime classes of a value and of everything it contains.
 *
 * <p>The caches hold only JDK objects. An entry lives as long as its class, which may outlive the
 * application, and would otherwise retain the application's class loader. An instance is confined
 * to one thread.
 */
final class KeyValueValidator {
  /** Ends the traversal of a cyclic value, whose {@code toString()} would overflow the stack. */
  private static final int MAX_DEPTH = 32;

  private static final List<Category> CATEGORIES = List.of(Category.values());
  private static final ClassValue<Integer> CATEGORY_INDEXES =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return CATEGORIES.indexOf(KeyTypeRule.classify(type));
        }
      };

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = ValueClass.validateAndGetFields(type, /* isExactType= */ true);
          fields.forEach(Field::trySetAccessible);
          return fields;
        }
      };

  /** The objects visited so far, each followed by those that it contains. */
  private final List<Object> visited = new ArrayList<>();

  private KeyValueValidator() {}

  /**
   * @throws KeyTypeException if the rule rejects {@code value}
   */
  static void validate(Object value) {
    Class<?> type = value.getClass();
    if (getCategory(type) == Category.CONTAINER) {
      throw KeyTypeRule.createContainerException(type);
    }
    new KeyValueValidator().validateValue(value, 0);
  }

  private static Category getCategory(Class<?> type) {
    return CATEGORIES.get(CATEGORY_INDEXES.get(type));
  }

  private void validateValue(@Nullable Object value, int depth) {
    if (value == null) {
      return;
    } else if (depth > MAX_DEPTH) {
      throw new KeyTypeException("is nested more than " + MAX_DEPTH + " levels deep. Use an id");
    } else if (value instanceof Class<?> type && (type.isHidden() || Proxy.isProxyClass(type))) {
      throw new KeyTypeException(
          "is a generated class, whose name differs between JVMs. Pass a String");
    }
    visited.add(value);
    switch (getCategory(value.getClass())) {
      case SCALAR -> {}
      case CONTAINER ->
          ContainerElements.getElements(value)
              .forEach(element -> validateValue(element, depth + 1));
      case VALUE_CLASS -> validateFields(value, depth);
    }
  }

  private void validateFields(Object owner, int depth) {
    List<Field> fields = FIELDS.get(owner.getClass());
    if (fields.isEmpty() && owner instanceof Enum<?>) {
      return;
    }
    ToStringSummary summary = ToStringAnalyzer.getSummary(owner.getClass());
    int startIndex = visited.size();
    fields.forEach(field -> validateField(owner, field, summary, depth));
    if (summary.callsLibrary()) {
      IdentityHashCheck.validate(owner, visited.subList(startIndex, visited.size()));
    }
  }

  private void validateField(Object owner, Field field, ToStringSummary summary, int depth) {
    try {
      Object value = field.get(owner);
      if (value != null
          && value.getClass().isArray()
          && summary.printedFields().contains(field.getName())) {
        throw KeyTypeRule.createContainerException(value.getClass());
      }
      int startIndex = visited.size();
      validateValue(value, depth + 1);
      if (summary.hashedFields().contains(field.getName())) {
        // ToStringAnalyzer has checked that a field of an array type is hashed by its elements.
        rejectIdentityHashes(
            field.getType().isArray() ? null : value, visited.subList(startIndex, visited.size()));
      }
    } catch (KeyTypeException e) {
      throw e.nestInField(field.getName());
    } catch (IllegalAccessException e) {
      // A class in an encapsulated module is still accepted if the field's declared type is
      // primitive or scalar.
      if (!field.getType().isPrimitive() && !KeyTypeRule.isScalar(field.getType())) {
        throw new KeyTypeException("is not accessible. Open its package, or name a property")
            .nestInField(field.getName());
      }
    }
  }

  /** An array other than {@code hashedValue} is exempt, since its owner may hash its elements. */
  private static void rejectIdentityHashes(@Nullable Object hashedValue, List<Object> contents) {
    for (Object content : contents) {
      Class<?> type = content.getClass();
      if (type.isArray() ? content.equals(hashedValue) : ValueClass.alwaysHasIdentityHash(type)) {
        throw new KeyTypeException(
            "contains a "
                + type.getTypeName()
                + ", whose identity hash code is part of the text. Print its value, or name a"
                + " property");
      }
    }
  }
}
