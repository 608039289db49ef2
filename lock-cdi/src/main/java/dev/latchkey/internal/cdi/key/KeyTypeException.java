package dev.latchkey.internal.cdi.key;

import org.jspecify.annotations.Nullable;

/** A type that violates {@link KeyTypeRule}. The message continues a sentence about a value. */
final class KeyTypeException extends IllegalArgumentException {
  private final @Nullable String suggestedProperty;

  KeyTypeException(String message) {
    this(message, null);
  }

  KeyTypeException(String message, @Nullable String suggestedProperty) {
    super(message);
    this.suggestedProperty = suggestedProperty;
  }

  /** Returns the property path to use in place of the value, such as {@code id}, or null. */
  @Nullable String getSuggestedProperty() {
    return suggestedProperty;
  }

  /** Returns this violation as one of the object whose field {@code fieldName} has the value. */
  KeyTypeException nestInField(String fieldName) {
    return new KeyTypeException(
        "has a field " + fieldName + " that " + getMessage(),
        suggestedProperty == null ? null : fieldName + "." + suggestedProperty);
  }
}
