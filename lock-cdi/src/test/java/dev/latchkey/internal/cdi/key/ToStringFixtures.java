package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.key.KeyFixtures.Color;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Value classes with hand-written methods, for {@link ToStringAnalyzerTest}. */
@SuppressWarnings({ // The cases under test.
  "ArrayHashCode", "ArrayRecordComponent", "ArrayToString", "DefaultCharset", "EqualsGetClass",
  "EqualsHashCode", "FieldCanBeFinal", "NonFinalStaticField", "StringCaseLocaleUsage", "overrides"
})
final class ToStringFixtures {
  private ToStringFixtures() {}

  record GroupedNumber(long id) {
    @Override
    public String toString() {
      return String.format("%,d", id);
    }
  }

  record PaddedNumber(long id) {
    @Override
    public String toString() {
      return formatId("%05d");
    }

    private String formatId(String pattern) {
      return pattern.formatted(id);
    }
  }

  record MessageNumber(long id) {
    @Override
    public String toString() {
      return MessageFormat.format("n{0}", id);
    }
  }

  record StaticNumberFormat(long id) {
    private static final DecimalFormat FORMAT = new DecimalFormat("000");

    @Override
    public String toString() {
      return FORMAT.format(id);
    }
  }

  record UpperCaseName(String name) {
    @Override
    public final String toString() {
      return name.toUpperCase();
    }
  }

  record UpperCaseNames(List<String> names) {
    @Override
    public String toString() {
      return names.stream().map(String::toUpperCase).collect(Collectors.joining());
    }
  }

  record MonthName(LocalDate date) {
    @Override
    public String toString() {
      return date.format(DateTimeFormatter.ofPattern("d MMM"));
    }
  }

  record DefaultZone(Instant time) {
    @Override
    public String toString() {
      return time.atZone(ZoneId.systemDefault()).toString();
    }
  }

  record DefaultCharset(String name) {
    @Override
    public String toString() {
      return Arrays.toString(name.getBytes());
    }
  }

  record CurrentTime(long id) {
    @Override
    public String toString() {
      return id + "@" + Instant.now();
    }
  }

  record RandomPrefix(long id) {
    private static final String NODE_ID = UUID.randomUUID().toString();

    @Override
    public String toString() {
      return NODE_ID + id;
    }
  }

  record StaticPrefix(long id) {
    static String prefix = "a";

    @Override
    public String toString() {
      return prefix + id;
    }
  }

  record StaticCounter(long id) {
    private static final AtomicLong COUNTER = new AtomicLong();

    @Override
    public String toString() {
      return id + ":" + COUNTER.get();
    }
  }

  record StaticRegistry(long id) {
    private static final Map<Long, String> NAMES = new HashMap<>();

    static void registerName(long id, String name) {
      NAMES.put(id, name);
    }

    @Override
    public String toString() {
      return "n" + NAMES.get(id);
    }
  }

  record TruncatedIdentity(long id) {
    @Override
    public String toString() {
      return "n" + System.identityHashCode(this) % 7;
    }
  }

  record EnumHash(Color color) {
    @Override
    public String toString() {
      return "n" + Objects.hash(1, color) % 7;
    }
  }

  record ArrayHash(byte[] bytes) {
    @Override
    public String toString() {
      return "n" + bytes.hashCode() % 7;
    }
  }

  record FormattedArray(byte[] bytes) {
    @Override
    public String toString() {
      return String.format("%s", bytes).substring(0, 4);
    }
  }

  record ContentHash(Object content) {
    @Override
    public String toString() {
      return "n" + hashCode() % 7;
    }
  }

  record DelegatedText(long id) {
    @Override
    public String toString() {
      return KeyFixtures.formatIdentity(this);
    }
  }

  record Labeled(long id, String label) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Labeled that && id == that.id;
    }
  }

  record Amount(BigDecimal value) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Amount that && value.compareTo(that.value) == 0;
    }

    @Override
    public String toString() {
      return value.toPlainString();
    }
  }

  static final class Email {
    private final String original;
    private final String normalized;

    Email(String address) {
      original = address;
      normalized = address.toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Email that && normalized.equals(that.normalized);
    }

    @Override
    public String toString() {
      return original;
    }
  }

  abstract static class LongId {
    private long id;

    LongId(long id) {
      this.id = id;
    }

    long getId() {
      return id;
    }

    @Override
    public boolean equals(Object other) {
      return other != null && getClass() == other.getClass() && getId() == ((LongId) other).getId();
    }
  }

  static final class Timestamped extends LongId {
    private final long createdMillis = System.currentTimeMillis();

    Timestamped(long id) {
      super(id);
    }

    @Override
    public String toString() {
      return getId() + "@" + createdMillis;
    }
  }

  static final class TransientLabel extends LongId {
    private transient String label;

    TransientLabel(long id) {
      super(id);
    }

    void setLabel(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return getId() + label;
    }
  }

  static final class AnnotatedId extends LongId {
    private final List<String> notes = new ArrayList<>();

    AnnotatedId(long id) {
      super(id);
    }

    void addNote(String note) {
      notes.add(note);
    }

    @Override
    public String toString() {
      return getId() + ":" + notes;
    }
  }

  record ElementHash(Object[] elements) {
    @Override
    public String toString() {
      return "n" + Arrays.hashCode(elements) % 7;
    }
  }

  static final class SettableId {
    private long id;

    void setId(long id) {
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof SettableId that && id == that.id;
    }

    @Override
    public String toString() {
      return "n" + id;
    }
  }

  @SuppressWarnings("UnnecessaryStringBuilder") // The case under test.
  abstract static class PrefixedId extends LongId {
    private final String prefix;

    PrefixedId(String prefix, long id) {
      super(id);
      this.prefix = prefix;
    }

    @Override
    public String toString() {
      return new StringBuilder(prefix).append('-').append(getId()).toString();
    }
  }

  static final class UserId extends PrefixedId {
    UserId(long id) {
      super("user", id);
    }
  }

  static final class PrecomputedText extends LongId {
    private final String text;
    private final double unprintedWeight = Math.random();

    PrecomputedText(long id) {
      super(id);
      text = "n" + id;
    }

    double getWeight() {
      return unprintedWeight;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  static final class MemoizedText extends LongId {
    private static String prefix = "n";
    private String text;

    MemoizedText(long id) {
      super(id);
    }

    @Override
    public String toString() {
      if (text == null) {
        text = prefix + getId();
      }
      return text;
    }
  }

  record LocaleIndependent(String name, long id, LocalDate date) {
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'");

    @Override
    public String toString() {
      return String.format("%s/%04X/100%%/", name.toUpperCase(Locale.ROOT), id)
          + String.format(Locale.ROOT, "%,d/", id)
          + Long.toHexString(id).toUpperCase()
          + Arrays.toString(name.getBytes(StandardCharsets.UTF_8))
          + MessageFormat.format("/{0}/", name)
          + FORMAT.format(date);
    }
  }

  record NormalizedName(String name) {
    @Override
    public boolean equals(Object other) {
      return other instanceof NormalizedName that
          && name.toLowerCase(Locale.ROOT).equals(that.name.toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
      return name.toLowerCase(Locale.ROOT);
    }
  }
}
