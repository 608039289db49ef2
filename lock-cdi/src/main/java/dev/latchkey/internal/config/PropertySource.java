package dev.latchkey.internal.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source of configuration properties, such as MicroProfile Config or a map.
 *
 * @param names the names of all defined properties, in dotted or environment variable form
 * @param lookup looks a property up by its dotted name, and returns an empty value as {@code ""};
 *     throws {@link IllegalArgumentException}, with the name, if the value cannot be resolved
 */
public record PropertySource(Iterable<String> names, Function<String, Optional<String>> lookup) {
  private static final Pattern LOCK_PROPERTY =
      Pattern.compile("(?is)(?:%[^.]*\\.)?(\\P{ASCII}*lock[._].*)");
  private static final Pattern PREFIX_PROPERTY =
      Pattern.compile("lock\\.(managers\\..+\\.)?prefix");
  private static final Pattern NON_ALPHANUMERIC = Pattern.compile("[^A-Za-z0-9]");

  /** Wraps a map, whose keys may be environment variable names as in MicroProfile Config. */
  public static PropertySource of(Map<String, String> properties) {
    return new PropertySource(
        properties.keySet(),
        name ->
            Optional.ofNullable(properties.get(name))
                .or(() -> Optional.ofNullable(properties.get(toEnvironmentName(name)))));
  }

  /** Returns a {@link #lookup} that treats a blank value as absent. */
  public Function<String, Optional<String>> getNonBlankLookup() {
    return name -> lookup.apply(name).filter(value -> !value.isBlank());
  }

  /** Returns the defined names that start with "lock" in any form, without a profile prefix. */
  NavigableSet<String> getLockPropertyNames() {
    NavigableSet<String> lockNames = new TreeSet<>();
    Matcher matcher = LOCK_PROPERTY.matcher("");
    for (String listedName : names) {
      if (matcher.reset(listedName).matches() && isDefined(matcher.group(1))) {
        lockNames.add(matcher.group(1));
      }
    }
    // Quarkus lists each environment variable a second time, with dots for its underscores.
    for (String name : List.copyOf(lockNames)) {
      if (!name.contains(".")) {
        lockNames.remove(name.toLowerCase(Locale.ROOT).replace('_', '.'));
      }
    }
    return lockNames;
  }

  /** Returns whether {@code name} has a value that is not blank, or is a blank prefix. */
  boolean isSet(String name) {
    return isPrefixProperty(name) ? isDefined(name) : hasValue(name, getNonBlankLookup());
  }

  /** Returns whether {@code name} has any value, even an empty one. */
  private boolean isDefined(String name) {
    return hasValue(name, lookup);
  }

  /** Returns whether {@code name} is a manager's prefix, for which an empty value is valid. */
  public static boolean isPrefixProperty(String name) {
    return PREFIX_PROPERTY.matcher(name).matches();
  }

  private static boolean hasValue(String name, Function<String, Optional<String>> valueLookup) {
    try {
      return valueLookup.apply(name).isPresent();
    } catch (IllegalArgumentException unresolvable) {
      return true;
    }
  }

  /** Converts {@code lock.max-hold} to {@code LOCK_MAX_HOLD}. */
  static String toEnvironmentName(String name) {
    return NON_ALPHANUMERIC.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
  }
}
