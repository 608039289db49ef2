package dev.latchkey.internal.cdi.key;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;

/**
 * The types whose text depends on the value alone. Every other type is rejected.
 *
 * <ul>
 *   <li>A scalar: a JDK type whose {@code toString()} is a function of what {@code equals}
 *       compares.
 *   <li>A {@link ValueClass} whose fields have accepted types.
 *   <li>Only in such a field: an {@code Optional}, an array, or a collection or map whose iteration
 *       order follows from its contents, with elements of accepted types.
 * </ul>
 *
 * <p>{@link KeyTypeValidator} applies the rule to declared types at startup, and {@link
 * KeyValueValidator} to values at the call.
 */
final class KeyTypeRule {
  /** How a type's text is validated. */
  enum Category {
    SCALAR,
    CONTAINER,
    VALUE_CLASS
  }

  private static final List<Class<?>> SCALAR_TYPES =
      List.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          Duration.class,
          Period.class,
          ZoneId.class,
          Locale.class,
          Currency.class,
          Charset.class,
          Class.class);

  private static final List<Class<?>> ORDERED_TYPES =
      List.of(List.class, SortedSet.class, SortedMap.class, EnumSet.class, EnumMap.class);

  private static final Set<Class<?>> FLOATING_POINT_TYPES =
      Set.of(double.class, float.class, Double.class, Float.class);

  private KeyTypeRule() {}

  /**
   * @throws KeyTypeException if the rule rejects {@code type} and all its subtypes
   */
  static Category classify(Class<?> type) {
    if (FLOATING_POINT_TYPES.contains(type)) {
      throw new KeyTypeException(
          "is a floating-point number, whose text varies with rounding. Use a long or a"
              + " BigDecimal");
    } else if (type.isPrimitive() || isScalar(type)) {
      return Category.SCALAR;
    } else if (type.isArray()
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)) {
      if (!type.isArray() && type != Collection.class && !isSubtypeOfAny(type, ORDERED_TYPES)) {
        throw createContainerException(type);
      }
      return Category.CONTAINER;
    } else if (type == Path.class) {
      // An interface, but only a file system provider implements it.
      throw createJdkTypeException(type);
    }
    return type == Optional.class ? Category.CONTAINER : Category.VALUE_CLASS;
  }

  static boolean isJdkType(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  static KeyTypeException createJdkTypeException(Class<?> type) {
    return new KeyTypeException(
        "is a "
            + type.getName()
            + ", whose text is not determined by its value alone. Pass a String, a number, a UUID"
            + " or a java.time value made from it");
  }

  static KeyTypeException createContainerException(Class<?> type) {
    return new KeyTypeException(
        type == Optional.class
            ? "is an Optional, whose empty values would all share a lock. Pass its value"
            : "is a "
                + type.getSimpleName()
                + ", whose string form is not unique for equal values. Pass a String made from it");
  }

  static boolean isScalar(Class<?> type) {
    return isJdkType(type)
        && (Enum.class.isAssignableFrom(type) || isSubtypeOfAny(type, SCALAR_TYPES));
  }

  private static boolean isSubtypeOfAny(Class<?> type, List<Class<?>> supertypes) {
    return supertypes.stream().anyMatch(supertype -> supertype.isAssignableFrom(type));
  }
}
