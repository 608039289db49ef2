package dev.latchkey.internal.cdi.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTemplateTest {
  enum Size {
    LARGE {
      @Override
      public String toString() {
        return "L";
      }
    }
  }

  record Order(Customer customer, double weight) {}

  static class Customer {
    public String region = "eu";

    public Long getId() {
      return 7L;
    }

    public boolean isVip() {
      return true;
    }

    public String reset() {
      throw new AssertionError("not a getter");
    }
  }

  interface Signatures {
    void acceptPair(Object first, Object second);

    void acceptOrder(
        @LockKey("alias") Order order, byte[] bytes, List<String> list, long[] numbers);
  }

  private static KeyTemplate compileTemplate(String methodName, String template) {
    return new KeyTemplate(
        template,
        Signatures.class,
        Arrays.stream(Signatures.class.getMethods())
            .filter(candidate -> candidate.getName().equals(methodName))
            .findAny()
            .orElseThrow());
  }

  private static List<String> formatKeys(String methodName, String template, Object... arguments) {
    List<String> keys = new ArrayList<>();
    compileTemplate(methodName, template).addKeys(arguments, keys);
    return keys;
  }

  @ParameterizedTest
  @CsvSource({
    "c:{order.customer.id},c:7",
    "{ alias.customer.region },eu",
    "{0.customer.vip},true",
    "{{{0.customer.id}}},{7}",
    "job,job"
  })
  void readsRecordComponentsGettersAndFields(String template, String expectedKey) {
    assertThat(formatKeys("acceptOrder", template, new Order(new Customer(), 1), null, null, null))
        .containsExactly(expectedKey);
  }

  @Test
  void normalizesEnumsAndBigDecimals() {
    assertThat(formatKeys("acceptPair", "{0}/{1}", Size.LARGE, new BigDecimal("100.00")))
        .containsExactly("LARGE/100");
  }

  @Test
  void producesOneKeyPerCollectionOrArrayElement() {
    assertThat(formatKeys("acceptPair", "{0}:{1}:x", List.of("a", "b"), 1))
        .containsExactly("a:1:x", "b:1:x");
    assertThat(formatKeys("acceptPair", "{0}:{1}", "n", new long[] {1, 2}))
        .containsExactly("n:1", "n:2");
    assertThat(formatKeys("acceptPair", "{0}", Set.of(), null)).isEmpty();
  }

  static Stream<Arguments> createRejectedValues() {
    return Stream.of(
        Arguments.of(null, "is null"),
        Arguments.of("", "is empty"),
        Arguments.of(new byte[1], "byte[]"),
        Arguments.of(0.1, "floating-point"),
        Arguments.of(new Object(), "no toString()"),
        Arguments.of(Optional.empty(), "Optional"),
        Arguments.of(Arrays.asList("a", null), "is null"),
        Arguments.of(List.of(List.of("a")), "string form is not unique"),
        Arguments.of(new BigDecimal("1E+999999999"), "more digits"));
  }

  @ParameterizedTest
  @MethodSource("createRejectedValues")
  void rejectsAValueWithoutAUniqueText(Object value, String expectedMessage) {
    assertThatThrownBy(() -> formatKeys("acceptPair", "k:{first}", value, null))
        .hasMessageContainingAll("{first}", expectedMessage);
  }

  @Test
  void rejectsANullIntermediateProperty() {
    assertThatThrownBy(
            () ->
                formatKeys(
                    "acceptOrder", "{order.customer.id}", new Order(null, 1), null, null, null))
        .hasMessage("{order.customer.id} is null.");
  }

  @ParameterizedTest
  @CsvSource({
    "{ordr},'Choose from: alias, bytes'",
    "{4},the method has 4",
    "{order.custmer},no record component",
    "{order.customer.reset},no record component",
    "{order.},no record component",
    "{order.weight},floating-point",
    "{bytes},byte[]",
    "a{order,unmatched brace",
    "a},unmatched brace",
    "{},names no parameter",
    "{list}{numbers},more than one collection",
    "' ',is empty",
    "o:#order,write {order}"
  })
  void rejectsAnInvalidTemplateAtCompileTime(String template, String expectedMessage) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compileTemplate("acceptOrder", template))
        .withMessageContaining(expectedMessage);
  }

  @Test
  void producesTheSameTextAsConcatenation() {
    Random random = new Random(3);
    for (int i = 0; i < 10_000; i++) {
      Object[] arguments = {
        generateText(random),
        random.nextBoolean() ? generateText(random) : (Object) random.nextLong()
      };
      StringBuilder template = new StringBuilder("k");
      StringBuilder expected = new StringBuilder("k");
      for (int tokenCount = random.nextInt(6); tokenCount > 0; tokenCount--) {
        int index = random.nextInt(3);
        if (index == 2) {
          String literal = generateText(random);
          template.append(literal.replace("{", "{{").replace("}", "}}"));
          expected.append(literal);
        } else {
          template
              .append('{')
              .append(random.nextBoolean() ? "" + index : List.of("first", "second").get(index))
              .append('}');
          expected.append(arguments[index]);
        }
      }

      assertThat(formatKeys("acceptPair", template.toString(), arguments))
          .as("%s", template)
          .containsExactly(expected.toString());
    }
  }

  @Test
  void compilesArbitraryTextOrThrowsIllegalArgumentException() {
    Random random = new Random(4);
    for (int i = 0; i < 20_000; i++) {
      String template = generateText(random) + generateText(random);
      Throwable exception = catchThrowable(() -> compileTemplate("acceptOrder", template));
      if (exception != null) {
        assertThat(exception)
            .as(template)
            .isExactlyInstanceOf(IllegalArgumentException.class)
            .hasMessageEndingWith(".");
      }
    }
  }

  private static String generateText(Random random) {
    List<String> fragments =
        List.of(
            "{", "}", "{0}", "${x}", "first", "order", "0", ".", ":", "*", "\\", "\n", " ", "ü",
            "鍵", "🔑");
    return random
        .ints(1 + random.nextInt(4), 0, fragments.size())
        .mapToObj(fragments::get)
        .collect(Collectors.joining());
  }
}
