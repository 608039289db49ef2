package dev.latchkey.internal.config;

import dev.latchkey.internal.util.MessageFormatter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations identically on every runtime, which the runtimes' own converters do not. */
public final class DurationParser {
  private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]*)");
  private static final String FORMAT_HINT = "Use a format such as 250ms, 5s, 2m, 1h or PT5S.";

  private DurationParser() {}

  /**
   * Parses {@code 250ms}, {@code 5s}, {@code 2m}, {@code 1h}, {@code 1d}, {@code PT5S} or {@code
   * 0}.
   *
   * @throws IllegalArgumentException if {@code text} has another format, is negative or overflows
   */
  public static Duration parseDuration(String text) {
    String normalized = text.strip().toLowerCase(Locale.ROOT);
    Matcher matcher = AMOUNT_AND_UNIT.matcher(normalized);
    try {
      Duration duration =
          matcher.matches()
              ? toDuration(new BigDecimal(matcher.group(1)), matcher.group(2), text)
              : Duration.parse(normalized);
      if (duration.isNegative()) {
        throw new IllegalArgumentException(MessageFormatter.quote(text) + " is negative.");
      }
      return duration;
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          MessageFormatter.quote(text) + " is not a duration. " + FORMAT_HINT, e);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          MessageFormatter.quote(text) + " is too long, or has a fraction of a nanosecond.", e);
    }
  }

  /** Like {@link #parseDuration}, but also accepts {@code forever}. */
  public static Duration parseDurationOrForever(String text) {
    return text.strip().equalsIgnoreCase("forever")
        ? ChronoUnit.FOREVER.getDuration()
        : parseDuration(text);
  }

  private static Duration toDuration(BigDecimal amount, String unit, String text) {
    if (unit.isEmpty() && amount.signum() == 0) {
      return Duration.ZERO;
    }
    ChronoUnit chronoUnit =
        switch (unit) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          case "d" -> ChronoUnit.DAYS;
          case "" ->
              throw new IllegalArgumentException(
                  MessageFormatter.quote(text)
                      + " has no unit, so it could mean "
                      + amount
                      + "ms or "
                      + amount
                      + "s. "
                      + FORMAT_HINT);
          default ->
              throw new IllegalArgumentException(
                  MessageFormatter.quote(text) + " has an unknown unit. " + FORMAT_HINT);
        };
    return Duration.ofNanos(
        amount.multiply(BigDecimal.valueOf(chronoUnit.getDuration().toNanos())).longValueExact());
  }
}
