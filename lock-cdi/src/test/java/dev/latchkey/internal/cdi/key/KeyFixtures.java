package dev.latchkey.internal.cdi.key;

import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Argument types for the tests of {@link KeyTypeRule}. */
@SuppressWarnings({"ArrayRecordComponent", "EqualsHashCode", "overrides"}) // The cases under test.
final class KeyFixtures {
  private static final KeyTemplate UNTYPED_TEMPLATE = createUntypedTemplate();

  private KeyFixtures() {}

  /** Returns the key of {@code value} as an argument that is declared as {@code Object}. */
  static String formatKey(Object value) {
    List<String> keys = new ArrayList<>();
    UNTYPED_TEMPLATE.addKeys(new Object[] {value}, keys);
    return String.join("|", keys);
  }

  /** Stands in for a library's {@code toString} builder. */
  static String formatIdentity(Object value) {
    return Objects.toIdentityString(value);
  }

  private static KeyTemplate createUntypedTemplate() {
    try {
      return new KeyTemplate("{0}", Object.class, Object.class.getMethod("equals", Object.class));
    } catch (NoSuchMethodException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  enum Color {
    RED,
    GREEN
  }

  enum Size {
    LARGE("L");

    private final String label;

    Size(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  record Box<T>(T value) {}

  record Pair<A, B>(A first, B second) {}

  record Node(String name, List<Node> children) {}

  record Digest(byte[] bytes) {}

  record Tags(Set<String> names) {}

  record HexDigest(byte[] bytes) {
    @Override
    public boolean equals(Object other) {
      return other instanceof HexDigest digest && Arrays.equals(bytes, digest.bytes);
    }

    @Override
    public String toString() {
      return HexFormat.of().formatHex(bytes);
    }
  }

  @SuppressWarnings("ArrayToString")
  record ConcatenatedDigest(byte[] bytes) {
    @Override
    public String toString() {
      return "digest" + bytes;
    }
  }

  record CaseInsensitiveName(String name) {
    @Override
    public boolean equals(Object other) {
      return other instanceof CaseInsensitiveName that
          && name.toLowerCase(Locale.ROOT).equals(that.name.toLowerCase(Locale.ROOT));
    }
  }

  record HashedColor(Color color, String name) {
    @Override
    public String toString() {
      return "color" + hashCode();
    }
  }

  /** A base class of id wrappers, with a memoized hash code that equals the id. */
  abstract static class NumericId {
    final int value;
    final Color color = Color.RED;
    private int hash;

    NumericId(int value) {
      this.value = value;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof NumericId id && value == id.value;
    }

    @Override
    public int hashCode() {
      if (hash == 0) {
        hash = value;
      }
      return hash;
    }
  }

  static final class OrderId extends NumericId {
    OrderId(int value) {
      super(value);
    }

    @Override
    public String toString() {
      return "order-" + value;
    }
  }

  static final class SuperToString {
    @Override
    public boolean equals(Object other) {
      return other instanceof SuperToString;
    }

    @Override
    public String toString() {
      return "id " + super.toString();
    }
  }

  static final class WithoutEquals {
    @Override
    public String toString() {
      return "text";
    }
  }

  static class MutableOrder {
    String status = "new";

    @Override
    public boolean equals(Object other) {
      return other instanceof MutableOrder;
    }

    @Override
    public String toString() {
      return status;
    }
  }

  @Embeddable
  static class LineId {
    String order = "a";

    @Override
    public boolean equals(Object other) {
      return other instanceof LineId id && Objects.equals(order, id.order);
    }

    @Override
    public String toString() {
      return "line-" + order;
    }
  }

  @MappedSuperclass
  static class BaseEntity {
    @Id public Long number = 7L;
  }

  @Entity
  static class Account extends BaseEntity {
    @Override
    public String toString() {
      throw new AssertionError("toString() would initialize a proxy");
    }
  }
}
