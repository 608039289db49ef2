package dev.latchkey.internal.util;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.HexFormat;

/** Formats values for exception and log messages. */
public final class MessageFormatter {
  private MessageFormatter() {}

  /**
   * Returns {@code text} in quotes. Quotes, control characters and line breaks are escaped, so a
   * user's text cannot forge a log line.
   */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
        default -> quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }

  /** Formats {@code durationNanos} in whole milliseconds, as in {@code 250ms}. */
  public static String formatMillis(long durationNanos) {
    return NANOSECONDS.toMillis(durationNanos) + "ms";
  }
}
