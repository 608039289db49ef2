package dev.latchkey.internal.cdi.key;

import static dev.latchkey.internal.cdi.key.KeyFixtures.formatKey;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.time.LocalDate;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Common identifier classes keep the text of their {@code toString()}, as in release 0.1.0. */
class IdentifierTypesTest {
  sealed interface Owner {}

  record User(UUID id) implements Owner {}

  enum Role implements Owner {
    ADMIN {
      @Override
      public String toString() {
        return "admin";
      }
    }
  }

  record Grant(Owner owner, CharSequence resource, Number version, Serializable tenant) {}

  record Partition(LocalDate date, int index) {
    @Override
    public String toString() {
      return new StringJoiner("/").add(date.toString()).add(Integer.toString(index)).toString();
    }
  }

  /** An {@code @IdClass} without setters, with the methods that Lombok generates. */
  static class LineKey {
    private Long orderId;
    private int lineNumber;

    LineKey() {}

    LineKey(Long orderId, int lineNumber) {
      this.orderId = orderId;
      this.lineNumber = lineNumber;
    }

    Long getOrderId() {
      return orderId;
    }

    int getLineNumber() {
      return lineNumber;
    }

    boolean canEqual(Object other) {
      return other instanceof LineKey;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof LineKey that
          && that.canEqual(this)
          && getLineNumber() == that.getLineNumber()
          && Objects.equals(getOrderId(), that.getOrderId());
    }

    @Override
    public int hashCode() {
      return Objects.hash(getOrderId(), getLineNumber());
    }

    @Override
    public String toString() {
      return "LineKey(orderId=" + getOrderId() + ", lineNumber=" + getLineNumber() + ")";
    }
  }

  static Stream<Object> createIdentifiers() {
    return Stream.of(
        new User(new UUID(1, 2)),
        new Grant(new User(new UUID(1, 2)), "report", 7L, "tenant"),
        new Grant(Role.ADMIN, "report", 7, 8L),
        new Partition(LocalDate.of(2026, 1, 2), 3),
        new LineKey(7L, 1),
        new LineKey());
  }

  @ParameterizedTest
  @MethodSource("createIdentifiers")
  void keepsTheTextOfAnIdentifier(Object identifier) {
    assertThat(formatKey(identifier)).isEqualTo(identifier.toString());
  }
}
