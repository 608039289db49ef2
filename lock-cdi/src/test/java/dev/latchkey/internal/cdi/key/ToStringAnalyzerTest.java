package dev.latchkey.internal.cdi.key;

import static dev.latchkey.internal.cdi.key.KeyFixtures.formatKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.latchkey.internal.cdi.key.KeyFixtures.Box;
import dev.latchkey.internal.cdi.key.KeyFixtures.Color;
import dev.latchkey.internal.cdi.key.ToStringFixtures.ContentHash;
import dev.latchkey.internal.cdi.type.ResolvedType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ToStringAnalyzerTest {
  static Stream<Arguments> createRejectedValues() {
    return Stream.of(
        arguments(new ToStringFixtures.GroupedNumber(1), "default locale"),
        arguments(new ToStringFixtures.PaddedNumber(1), "default locale"),
        arguments(new ToStringFixtures.MessageNumber(1), "default locale"),
        arguments(new ToStringFixtures.StaticNumberFormat(1), "default locale"),
        arguments(new ToStringFixtures.UpperCaseName("i"), "default locale"),
        arguments(new ToStringFixtures.UpperCaseNames(List.of("i")), "default locale"),
        arguments(new ToStringFixtures.MonthName(LocalDate.EPOCH), "default locale"),
        arguments(new ToStringFixtures.DefaultZone(Instant.EPOCH), "default time zone"),
        arguments(new ToStringFixtures.DefaultCharset("a"), "default charset"),
        arguments(new ToStringFixtures.CurrentTime(1), "the clock"),
        arguments(new ToStringFixtures.RandomPrefix(1), "random numbers"),
        arguments(new ToStringFixtures.StaticPrefix(1), "mutable static field"),
        arguments(new ToStringFixtures.StaticCounter(1), "mutable state"),
        arguments(new ToStringFixtures.StaticRegistry(1), "mutable static field"),
        arguments(new ToStringFixtures.TruncatedIdentity(1), "identity hash code"),
        arguments(new ToStringFixtures.EnumHash(Color.RED), "identity hash code"),
        arguments(new ToStringFixtures.ArrayHash(new byte[1]), "identity hash code"),
        arguments(new ToStringFixtures.FormattedArray(new byte[1]), "identity hash code"),
        arguments(
            new ToStringFixtures.Labeled(1, "a"), "field label, which equals() does not read"),
        arguments(
            new ToStringFixtures.Amount(BigDecimal.ONE), "field value, which equals() normalizes"),
        arguments(new ToStringFixtures.Email("A"), "field original, which equals() does not read"),
        arguments(new ToStringFixtures.Timestamped(1), "field createdMillis"),
        arguments(new ToStringFixtures.TransientLabel(1), "field label"),
        arguments(new ToStringFixtures.AnnotatedId(1), "field notes"),
        arguments(new ToStringFixtures.SettableId(), "non-final field id"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("createRejectedValues")
  void rejectsAClassAtStartupAndAtTheCall(Object value, String expectedMessage) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KeyFormatter.validateDeclaredType(new ResolvedType(value.getClass())))
        .withMessageContainingAll(value.getClass().getName(), expectedMessage);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(new Box<>(value)))
        .withMessageContaining(expectedMessage);
  }

  static Stream<Arguments> createAcceptedValues() {
    return Stream.of(
        arguments(new ToStringFixtures.UserId(7), "user-7"),
        arguments(new ToStringFixtures.PrecomputedText(7), "n7"),
        arguments(new ToStringFixtures.MemoizedText(7), "n7"),
        arguments(new ToStringFixtures.NormalizedName("Ann"), "ann"),
        arguments(
            new ToStringFixtures.LocaleIndependent("i", 1000, LocalDate.EPOCH),
            "I/03E8/100%/1,000/3E8[105]/i/1970-01-01T"),
        arguments(new Box<>(new BigDecimal("1.50")), "Box[value=1.50]"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("createAcceptedValues")
  void keepsTheTextOfADeterministicClass(Object value, String expectedKey) {
    KeyFormatter.validateDeclaredType(new ResolvedType(value.getClass()));

    assertThat(formatKey(value)).isEqualTo(expectedKey);
  }

  @Test
  void rejectsAHashedEnumAfterAnyNumberOfValidValues() {
    for (int i = 0; i < 100; i++) {
      assertThat(formatKey(new ContentHash(i))).isEqualTo(new ContentHash(i).toString());
    }

    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(new ContentHash(List.of(Color.RED))))
        .withMessageContaining("identity hash code");
  }

  @Test
  void rejectsAnArrayHashCodeOnlyIfAnElementHasAnIdentityHashCode() {
    assertThat(formatKey(new ToStringFixtures.ElementHash(new Object[] {1}))).isEqualTo("n4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(new ToStringFixtures.ElementHash(new Object[] {Color.RED})))
        .withMessageContaining("identity hash code");
  }

  @Test
  void searchesTheTextThatALibraryProducesForAnIdentityHashCode() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(new ToStringFixtures.DelegatedText(1)))
        .withMessageContaining("contains an identity hash code");
  }

  @Test
  void rejectsABigDecimalInASortedSetBecauseItsEqualsIgnoresScale() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> formatKey(new Box<>(new TreeSet<>(List.of(BigDecimal.ONE)))))
        .withMessageContaining("scale");
  }
}
