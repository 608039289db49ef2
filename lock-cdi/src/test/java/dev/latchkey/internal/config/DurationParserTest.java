package dev.latchkey.internal.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.internal.util.MessageFormatter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationParserTest {
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms",
          ofMillis(1),
          "s",
          ofSeconds(1),
          "m",
          ofMinutes(1),
          "h",
          ofHours(1),
          "d",
          ofHours(24));

  @ParameterizedTest
  @CsvSource({
    "0,PT0S",
    "250ms,PT0.25S",
    "' 5 S ',PT5S",
    "pt5s,PT5S",
    "1.5s,PT1.5S",
    "2M,PT2M",
    "P1D,PT24H"
  })
  void parsesSupportedFormats(String text, Duration expected) {
    assertThat(DurationParser.parseDuration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "500,has no unit",
    "5sec,unknown unit",
    "-5s,not a duration",
    "PT-5S,negative",
    "'',not a duration",
    "forever,not a duration",
    "99999999999999h,too long"
  })
  void rejectsInvalidDurationWithReason(String text, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DurationParser.parseDuration(text))
        .withMessageContaining(reason);
  }

  @Test
  void ignoresCaseAndWhitespaceInEveryFormat() {
    Random random = new Random(1);
    List<String> units = UNITS.keySet().stream().sorted().toList();
    for (int i = 0; i < 5_000; i++) {
      int amount = random.nextInt(100_000);
      String unit = units.get(random.nextInt(units.size()));
      Duration expected = UNITS.get(unit).multipliedBy(amount);
      String formatted =
          random.nextBoolean()
              ? expected.toString()
              : amount + " ".repeat(random.nextInt(2)) + unit;
      StringBuilder input = new StringBuilder(" ".repeat(random.nextInt(3)));
      formatted
          .chars()
          .forEach(
              c ->
                  input.appendCodePoint(
                      random.nextBoolean() ? Character.toUpperCase(c) : Character.toLowerCase(c)));
      input.append(random.nextBoolean() ? "\r" : "");

      assertThat(DurationParser.parseDuration(input.toString()))
          .as("%s", input)
          .isEqualTo(expected);
    }
  }

  @Test
  void parsesRandomInputOrRejectsItWithQuotedValue() {
    Random random = new Random(2);
    String alphabet = "0123456789999.,-+ msHhdPTe\n";
    for (int i = 0; i < 50_000; i++) {
      String text =
          random
              .ints(random.nextInt(24), 0, alphabet.length())
              .mapToObj(index -> "" + alphabet.charAt(index))
              .collect(Collectors.joining());
      Throwable thrown =
          catchThrowable(
              () ->
                  assertThat(DurationParser.parseDuration(text))
                      .isGreaterThanOrEqualTo(Duration.ZERO));
      if (thrown != null) {
        assertThat(thrown)
            .isExactlyInstanceOf(IllegalArgumentException.class)
            .hasMessageStartingWith(MessageFormatter.quote(text));
      }
    }
  }
}
