package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.ArgumentPath;
import dev.latchkey.internal.cdi.type.ResolvedType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One placeholder of a template, such as {@code {order.customer.id}}: a parameter, and the
 * properties that are read from it. Immutable.
 */
final class KeyPlaceholder {
  private final String expression;
  private final int parameterIndex;
  private final List<String> propertyNames;
  private final List<AccessibleObject> accessors = new ArrayList<>();
  private final boolean isCollection;

  /**
   * @param expression the text between the braces
   * @throws IllegalArgumentException if {@code expression} names no parameter or property of {@code
   *     method}, or one whose type cannot be part of a key
   */
  KeyPlaceholder(String expression, Class<?> beanClass, Method method) {
    this.expression = expression;
    List<String> names = List.of(expression.strip().split("\\s*\\.\\s*", -1));
    PlaceholderResolver resolver = new PlaceholderResolver(toString());
    this.parameterIndex = resolver.findParameterIndex(names.getFirst(), method.getParameters());
    this.propertyNames = names.subList(1, names.size());
    ResolvedType valueType =
        new ResolvedType(beanClass)
            .resolveType(method.getParameters()[parameterIndex].getParameterizedType());
    for (String propertyName : propertyNames) {
      AccessibleObject accessor = resolver.findAccessor(valueType.getRawType(), propertyName);
      accessor.trySetAccessible();
      accessors.add(accessor);
      valueType = valueType.resolveType(PlaceholderResolver.getGenericType(accessor));
    }
    this.isCollection = KeyFormatter.isCollectionOrArray(valueType.getRawType());
    try {
      KeyFormatter.validateDeclaredType(valueType);
    } catch (IllegalArgumentException e) {
      throw createValueException(e);
    }
  }

  /** Returns whether the declared type is a collection or array, with one key per element. */
  boolean isCollection() {
    return isCollection;
  }

  @Nullable Object readValue(@Nullable Object[] arguments) {
    Object value = arguments[parameterIndex];
    try {
      for (int i = 0; i < accessors.size() && value != null; i++) {
        value =
            accessors.get(i) instanceof Method getter
                ? getter.invoke(value)
                : Entities.readField((Field) accessors.get(i), value);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          this + " could not be read.", e instanceof InvocationTargetException ? e.getCause() : e);
    }
    return value;
  }

  ArgumentPath getArgumentPath() {
    ArgumentPath path = new ArgumentPath(parameterIndex, List.of());
    for (String propertyName : propertyNames) {
      path = path.append(propertyName);
    }
    return path;
  }

  boolean readsSameValueAs(KeyPlaceholder other) {
    return parameterIndex == other.parameterIndex && accessors.equals(other.accessors);
  }

  String formatValue(@Nullable Object value) {
    try {
      return KeyFormatter.formatValue(value);
    } catch (IllegalArgumentException e) {
      throw createValueException(e);
    }
  }

  @Override
  public String toString() {
    return "{" + expression + "}";
  }

  private IllegalArgumentException createValueException(IllegalArgumentException cause) {
    return new IllegalArgumentException(
        this
            + (isCollection ? ", or an element of it, " : " ")
            + cause.getMessage()
            + (cause instanceof KeyTypeException violation ? suggestProperty(violation) : "")
            + ".",
        cause);
  }

  private String suggestProperty(KeyTypeException violation) {
    String property = violation.getSuggestedProperty();
    if (property == null) {
      return "";
    }
    return isCollection
        ? ". Pass a collection of the elements' " + property + " values"
        : ". Use a property, as in {" + expression.strip() + "." + property + "}";
  }
}
