package dev.latchkey.internal.cdi.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.cdi.key.KeyFixtures.Box;
import dev.latchkey.internal.cdi.key.KeyFixtures.Color;
import dev.latchkey.internal.cdi.key.KeyFixtures.Pair;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Equal values, built in two ways and under two sets of JVM defaults, give one key or none. */
@Isolated
@SuppressWarnings("JavaUtilDate") // One of the types under test.
class KeyEqualityPropertyTest {
  private static final int SEED_COUNT = 5_000;
  private static final String REJECTED = "rejected";
  private static final List<String> ZONES = List.of("UTC", "Asia/Kathmandu", "America/Lima");
  private static final List<String> LOCALES = List.of("en-US", "tr-TR", "ar-EG", "th-TH-u-nu-thai");

  /** The key of one value, and the text that concatenation gives under the same defaults. */
  private record Sample(Object value, String key, String text, boolean isSafe) {}

  @Test
  void equalValuesGiveOneKeyAndSafeValuesKeepTheirText() {
    int safeCount = 0;
    int differentTextCount = 0;
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      Sample first = createSample(seed, 0);
      Sample second = createSample(seed, 1);

      assertThat(first.value).as("seed %d", seed).isEqualTo(second.value);
      if (first.isSafe) {
        safeCount++;
        assertThat(List.of(first.key, second.key)).as("seed %d", seed).containsOnly(first.text);
      } else if (!first.key.equals(REJECTED) && !second.key.equals(REJECTED)) {
        assertThat(first.key).as("seed %d", seed).isEqualTo(second.key);
      }
      differentTextCount += first.text.equals(second.text) ? 0 : 1;
    }

    assertThat(safeCount).isGreaterThan(SEED_COUNT / 5);
    assertThat(differentTextCount).isGreaterThan(SEED_COUNT / 5);
  }

  private static Sample createSample(int seed, int variant) {
    TimeZone originalZone = TimeZone.getDefault();
    Locale originalLocale = Locale.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone(ZONES.get((seed + variant) % ZONES.size())));
      Locale.setDefault(Locale.forLanguageTag(LOCALES.get((seed + variant) % LOCALES.size())));
      ValueGenerator generator = new ValueGenerator(new Random(seed), variant == 1);
      Object value = generator.generateValue(3);
      return new Sample(value, formatKeyOrReject(value), value.toString(), generator.isSafe);
    } finally {
      TimeZone.setDefault(originalZone);
      Locale.setDefault(originalLocale);
    }
  }

  private static String formatKeyOrReject(Object value) {
    try {
      return KeyFixtures.formatKey(value);
    } catch (IllegalArgumentException e) {
      return REJECTED;
    }
  }

  /** {@code random} decides the value, and {@code isAlternate} only how it is constructed. */
  private static final class ValueGenerator {
    private final Random random;
    private final boolean isAlternate;
    private boolean isSafe = true;

    ValueGenerator(Random random, boolean isAlternate) {
      this.random = random;
      this.isAlternate = isAlternate;
    }

    Object generateValue(int depth) {
      return switch (random.nextInt(depth == 0 ? 3 : 8)) {
        case 0, 1 -> generateSafeValue(random.nextInt());
        case 2 -> generateUnsafeValue(random.nextInt(Integer.MAX_VALUE));
        case 3 -> new Pair<>(generateValue(depth - 1), generateValue(depth - 1));
        case 4 -> new Box<>(Optional.of(generateValue(depth - 1)));
        case 5 -> new Box<>(generateValue(depth - 1));
        default -> {
          List<Object> list = List.of(generateValue(depth - 1), generateValue(depth - 1));
          yield new Box<>(isAlternate ? new ArrayList<>(list) : list);
        }
      };
    }

    private Object generateSafeValue(int number) {
      Instant instant = Instant.ofEpochSecond(number);
      return switch (random.nextInt(10)) {
        case 0 -> isAlternate ? Long.valueOf(Integer.toString(number)) : Long.valueOf(number);
        case 1 -> isAlternate ? new BigInteger("" + number) : BigInteger.valueOf(number);
        case 2 -> new UUID(number, random.nextLong());
        case 3 -> isAlternate ? Instant.ofEpochMilli(number * 1_000L) : instant;
        case 4 -> instant.atZone(ZoneId.of("Europe/Paris"));
        case 5 -> isAlternate ? Duration.ofSeconds(number * 60L) : Duration.ofMinutes(number);
        case 6 -> new Pair<>(number > 0 ? Color.RED : Color.GREEN, KeyFixtures.Size.LARGE);
        case 7 -> new KeyFixtures.OrderId(number);
        case 8 -> new KeyFixtures.HexDigest(BigInteger.valueOf(number).toByteArray());
        default -> new Box<>(new TreeSet<>(generateNames()));
      };
    }

    private Object generateUnsafeValue(int number) {
      isSafe = false;
      return switch (random.nextInt(10)) {
        case 0 -> new Date(number);
        case 1 -> new Timestamp(number);
        case 2 ->
            URI.create((isAlternate ? "HTTP://EXAMPLE.ORG/" : "http://example.org/") + number);
        case 3 -> new KeyFixtures.Tags(new LinkedHashSet<>(generateNames()));
        case 4 -> {
          Map<String, BigDecimal> amounts = new LinkedHashMap<>();
          generateNames().forEach(name -> amounts.put(name, BigDecimal.ONE));
          yield new Box<>(amounts);
        }
        case 5 -> {
          var names = new TreeSet<String>(isAlternate ? Comparator.reverseOrder() : null);
          names.addAll(generateNames());
          yield new Box<>(names);
        }
        case 6 -> new KeyFixtures.CaseInsensitiveName(isAlternate ? "ANN" : "ann");
        case 7 -> new KeyFixtures.SuperToString();
        case 8 -> new java.sql.Date(number);
        default -> {
          var order = new KeyFixtures.MutableOrder();
          order.status = isAlternate ? "paid" : "new";
          yield order;
        }
      };
    }

    private List<String> generateNames() {
      List<String> names = new ArrayList<>(random.ints(3).mapToObj(Integer::toString).toList());
      if (isAlternate) {
        Collections.reverse(names);
      }
      return names;
    }
  }
}
