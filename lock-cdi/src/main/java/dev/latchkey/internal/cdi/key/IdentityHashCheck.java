package dev.latchkey.internal.cdi.key;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Detects an identity hash code in a text that comes partly from a library, such as a reflective
 * {@code toString} builder. {@link ToStringAnalyzer} does not follow such calls, so the text is
 * searched.
 *
 * <p>A correct text contains a given hash code by coincidence about once in ten million values. So
 * a class is trusted after {@link #REQUIRED_PASS_COUNT} consecutive values have passed.
 */
final class IdentityHashCheck {
  private static final int REQUIRED_PASS_COUNT = 16;

  /** A smaller {@code hashCode()} is probably computed from ordinals, and matches by chance. */
  private static final long MIN_DERIVED_HASH = 1 << 16;

  private static final ClassValue<AtomicInteger> PASS_COUNTS =
      new ClassValue<>() {
        @Override
        protected AtomicInteger computeValue(Class<?> type) {
          return new AtomicInteger();
        }
      };

  private IdentityHashCheck() {}

  /**
   * @param contents every object that is reachable from the fields of {@code value}
   * @throws KeyTypeException if the text of {@code value} contains a hash code of this JVM
   */
  static void validate(Object value, List<Object> contents) {
    AtomicInteger passCount = PASS_COUNTS.get(value.getClass());
    if (passCount.get() >= REQUIRED_PASS_COUNT) {
      return;
    }
    String text = String.valueOf(value.toString());
    List<Object> identityHashed =
        contents.stream()
            .filter(content -> content.hashCode() == System.identityHashCode(content))
            .toList();
    if (containsHash(text, System.identityHashCode(value))
        || identityHashed.stream().anyMatch(content -> containsHash(text, content.hashCode()))
        || (!identityHashed.isEmpty() && containsDerivedHash(text, value, contents))) {
      passCount.set(0);
      throw new KeyTypeException(
          "is a "
              + value.getClass().getName()
              + ", whose toString() contains an identity hash code. Print only its fields' values,"
              + " or name one of its properties");
    }
    passCount.incrementAndGet();
  }

  /** A hash code that equals a field's, as that of a numeric id does, is that field's text. */
  private static boolean containsDerivedHash(String text, Object value, List<Object> contents) {
    int hash = value.hashCode();
    return Math.abs((long) hash) >= MIN_DERIVED_HASH
        && containsHash(text, hash)
        && contents.stream().noneMatch(content -> content.hashCode() == hash);
  }

  private static boolean containsHash(String text, int hash) {
    String hex = Integer.toHexString(hash);
    return text.contains(Long.toString(Math.abs((long) hash)))
        || text.contains(hex)
        || text.contains(hex.toUpperCase(Locale.ROOT));
  }
}
