package dev.latchkey.internal.cdi.key;

import dev.latchkey.LockRequest;
import dev.latchkey.internal.cdi.type.ResolvedType;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts an argument to key text, which is that of string concatenation except for an enum or a
 * {@code BigDecimal}. {@link KeyTypeRule} defines the accepted types.
 */
final class KeyFormatter {
  private KeyFormatter() {}

  /**
   * @throws IllegalArgumentException if {@code value} is rejected; the message is a predicate, such
   *     as "is null"
   */
  static String formatValue(@Nullable Object value) {
    String text =
        switch (value) {
          case null -> throw new IllegalArgumentException("is null");
          case String string -> string;
          case Long number -> number.toString();
          case UUID uuid -> uuid.toString();
          case Integer number -> number.toString();
          case Enum<?> constant -> constant.name();
          case BigDecimal decimal -> formatDecimal(decimal);
          default -> {
            KeyValueValidator.validate(value);
            yield value.toString();
          }
        };
    if (text == null || text.isEmpty()) {
      throw new IllegalArgumentException("is empty");
    }
    return text;
  }

  static boolean isCollectionOrArray(Class<?> type) {
    return Collection.class.isAssignableFrom(type)
        || (type.isArray() && type != byte[].class && type != char[].class);
  }

  /** Rejects {@code declaredType} if none of its values can be part of a key. */
  static void validateDeclaredType(ResolvedType declaredType) {
    ResolvedType type =
        isCollectionOrArray(declaredType.getRawType())
            ? declaredType.getElementType()
            : declaredType;
    if (!Enum.class.isAssignableFrom(type.getRawType())
        && !BigDecimal.class.isAssignableFrom(type.getRawType())) {
      KeyTypeValidator.validate(type);
    }
  }

  private static String formatDecimal(BigDecimal decimal) {
    BigDecimal stripped = decimal.stripTrailingZeros();
    // The plain form of 1E+999999999 would exhaust the heap.
    if (Math.abs((long) stripped.scale()) > LockRequest.MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "has more digits than the " + LockRequest.MAX_KEY_BYTES + " bytes of a key");
    }
    return stripped.toPlainString();
  }
}
