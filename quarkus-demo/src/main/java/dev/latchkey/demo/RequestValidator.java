package dev.latchkey.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Validates request input. Each validation error is a 400 response that names the field. */
final class RequestValidator {
  /**
   * Replaces authentication in this demo. A real application reads the user ID from its security
   * context.
   */
  static final String USER_ID_HEADER = "X-User-Id";

  private static final int MAX_TEXT_LENGTH = 128;

  private RequestValidator() {}

  static <T> T requirePresent(String fieldName, @Nullable T value) {
    if (value == null) {
      throw ProblemType.BAD_INPUT.createException(fieldName + " is missing.");
    }
    return value;
  }

  static int requireAtLeast(int minimum, String fieldName, @Nullable Integer value) {
    int number = requirePresent(fieldName, value);
    if (number < minimum) {
      throw ProblemType.BAD_INPUT.createException(fieldName + " must be " + minimum + " or more.");
    }
    return number;
  }

  static String requireText(String fieldName, @Nullable String value) {
    String text = requirePresent(fieldName, value).strip();
    if (text.isEmpty()
        || text.length() > MAX_TEXT_LENGTH
        || text.chars().anyMatch(Character::isISOControl)) {
      throw ProblemType.BAD_INPUT.createException(
          fieldName + " must have 1 to " + MAX_TEXT_LENGTH + " printable characters.");
    }
    return text;
  }

  static String parseUserId(List<String> headerValues) {
    if (headerValues.size() != 1) {
      throw ProblemType.BAD_INPUT.createException("Send the header " + USER_ID_HEADER + " once.");
    }
    // Without NFC normalization, two encodings of one name would give two lock keys and two rows.
    return requireText(
        USER_ID_HEADER,
        Normalizer.normalize(decodeUtf8(headerValues.getFirst()), Normalizer.Form.NFC));
  }

  /** The HTTP server decodes header bytes as ISO-8859-1. */
  private static String decodeUtf8(String headerValue) {
    try {
      return UTF_8.newDecoder().decode(ISO_8859_1.encode(headerValue)).toString();
    } catch (CharacterCodingException e) {
      throw ProblemType.BAD_INPUT.createException(USER_ID_HEADER + " must be UTF-8.");
    }
  }

  static Instant parseInstant(String fieldName, @Nullable String value) {
    String errorDetail =
        fieldName + " must be an ISO instant with a zone, such as 2030-01-31T09:00:00Z.";
    try {
      OffsetDateTime time =
          OffsetDateTime.parse(requirePresent(fieldName, value).strip().replace(' ', 'T'));
      if (time.getYear() < 1 || time.getYear() > 9999) {
        throw ProblemType.BAD_INPUT.createException(errorDetail);
      }
      // The timestamp columns have microsecond precision.
      return time.toInstant().truncatedTo(ChronoUnit.MICROS);
    } catch (DateTimeParseException e) {
      throw ProblemType.BAD_INPUT.createException(errorDetail);
    }
  }
}
