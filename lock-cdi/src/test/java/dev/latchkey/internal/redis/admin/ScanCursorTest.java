package dev.latchkey.internal.redis.admin;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.internal.store.InvalidCursorException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanCursorTest {
  @ParameterizedTest
  @CsvSource({
    "x,malformed",
    "7 0 9999999999999999999 1 0 0 k,malformed",
    "7 0 0 1 99999999999999999999 0 k,malformed",
    "7 1 0 1 0 0 k,malformed",
    "8 0 0 1 0 0 k,Redis has changed its primaries"
  })
  void rejectsInvalidCursor(String cursor, String expectedMessage) {
    assertThatThrownBy(() -> ScanCursor.parseCursor(cursor, 7, 1, 1))
        .isInstanceOf(InvalidCursorException.class)
        .hasMessageContaining(expectedMessage);
  }
}
