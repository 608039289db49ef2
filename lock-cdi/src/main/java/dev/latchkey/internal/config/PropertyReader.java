package dev.latchkey.internal.config;

import dev.latchkey.internal.util.MessageFormatter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads one manager's properties. An invalid value adds an error and does not throw, so that {@link
 * #throwIfInvalid} reports all errors together. Confined to one thread.
 */
final class PropertyReader {
  private static final Logger LOG = System.getLogger(PropertyReader.class.getName());
  private static final Pattern QUOTED = Pattern.compile("(?s)\".*\"|'.*'|“.*”|‘.*’");

  /** Includes the Unicode spaces and format characters of text that was copied from a web page. */
  private static final Pattern SURROUNDING_WHITESPACE =
      Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+\\z");

  private final PropertySource source;
  private final List<String> propertyPrefixes;
  private final Set<String> errors = new LinkedHashSet<>();

  /** The keys whose lookup failed. Further errors for them would be misleading. */
  private final Set<ConfigKey> unresolvableKeys = EnumSet.noneOf(ConfigKey.class);

  PropertyReader(PropertySource source, ManagerName manager) {
    this.source = source;
    this.propertyPrefixes = manager.getPropertyPrefixes();
  }

  String getPropertyPrefix() {
    return propertyPrefixes.getFirst();
  }

  String getPropertyName(ConfigKey key) {
    return getPropertyPrefix() + key.getSuffix();
  }

  /** Returns the value with any surrounding quotes, which may be part of a password. */
  Optional<String> readPassword(ConfigKey key) {
    Optional<String> value = readRawValue(key).filter(text -> !text.isEmpty());
    if (value.filter(QUOTED.asMatchPredicate()).isPresent()) {
      LOG.log(
          Level.WARNING,
          getPropertyName(key)
              + " is enclosed in quotes, which are treated as part of the password. Remove them if"
              + " the password is rejected.");
    }
    return value;
  }

  /** Returns the unquoted value, which is {@code ""} if the property is defined but blank. */
  Optional<String> readPossiblyEmpty(ConfigKey key) {
    return readRawValue(key)
        .map(
            value ->
                QUOTED.matcher(value).matches()
                    ? value.substring(1, value.length() - 1).strip()
                    : value);
  }

  /** Returns the unquoted value. An empty value is treated as absent. */
  Optional<String> readString(ConfigKey key) {
    return readPossiblyEmpty(key).filter(value -> !value.isEmpty());
  }

  /** Like {@link #readString}, for a property with a default: an empty value is an error. */
  Optional<String> readNonEmpty(ConfigKey key) {
    if (readPossiblyEmpty(key).filter(String::isEmpty).isPresent()) {
      addError(key, "is empty. Set a value, or remove the property to use its default.");
    }
    return readString(key);
  }

  <T> T readParsed(ConfigKey key, T defaultValue, Function<String, T> parser) {
    try {
      return readNonEmpty(key).map(parser).orElse(defaultValue);
    } catch (IllegalArgumentException e) {
      addError(key, "is invalid: " + e.getMessage());
      return defaultValue;
    }
  }

  Duration readDuration(
      ConfigKey key, Duration defaultValue, Duration minimum, Function<String, Duration> parser) {
    Duration duration = readParsed(key, defaultValue, parser);
    if (duration.compareTo(minimum) < 0) {
      addConstraintError(key, "at least " + minimum.toMillis() + "ms");
    }
    return duration;
  }

  int readInt(ConfigKey key, int defaultValue, int minimum) {
    String value = readNonEmpty(key).orElse(Integer.toString(defaultValue));
    if (value.matches("\\d{1,9}") && Integer.parseInt(value) >= minimum) {
      return Integer.parseInt(value);
    }
    addConstraintError(key, "an integer from " + minimum + " to 999999999");
    return defaultValue;
  }

  boolean readBoolean(ConfigKey key, boolean defaultValue) {
    return readChoice(key, defaultValue, List.of(true, false));
  }

  /** Returns the choice whose {@code toString()} matches, in any case and with _ for -. */
  <T> T readChoice(ConfigKey key, T defaultValue, List<T> choices) {
    String value = readNonEmpty(key).orElse(String.valueOf(defaultValue)).replace('_', '-');
    for (T choice : choices) {
      if (value.equalsIgnoreCase(String.valueOf(choice))) {
        return choice;
      }
    }
    addConstraintError(key, "one of " + choices);
    return defaultValue;
  }

  /** Adds the same error for each of {@code keys} that is set. */
  void rejectIfSet(String predicate, ConfigKey... keys) {
    for (ConfigKey key : keys) {
      if (readRawValue(key).filter(value -> !value.isEmpty()).isPresent()) {
        addError(key, predicate);
      }
    }
  }

  /** Adds an error that contains the value, so {@code key} must not be a secret. */
  void addConstraintError(ConfigKey key, String constraint) {
    String value = readString(key).orElse("");
    String displayValue = value.matches("[\\w.-]+") ? value : MessageFormatter.quote(value);
    addError(key, "must be " + constraint + ", but is " + displayValue + ".");
  }

  /** Adds an error that consists of the property's name and {@code predicate}. */
  void addError(ConfigKey key, String predicate) {
    if (!unresolvableKeys.contains(key)) {
      errors.add(getPropertyName(key) + " " + predicate);
    }
  }

  /** Throws {@link IllegalArgumentException} with one line per error, if there are any. */
  void throwIfInvalid() {
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", errors));
    }
  }

  /** Reads the property under every alias of the manager. Their values must be equal. */
  private Optional<String> readRawValue(ConfigKey key) {
    Optional<String> firstValue = Optional.empty();
    for (String propertyPrefix : propertyPrefixes) {
      Optional<String> value = lookUpValue(propertyPrefix, key);
      if (firstValue.isEmpty()) {
        firstValue = value;
      } else if (value.isPresent() && !value.equals(firstValue)) {
        addError(
            key,
            "conflicts with "
                + propertyPrefix
                + key.getSuffix()
                + ", which has a different value for the same manager. Use one spelling of the"
                + " manager's name; the environment variable is "
                + PropertySource.toEnvironmentName(getPropertyName(key))
                + ".");
      }
    }
    return firstValue;
  }

  private Optional<String> lookUpValue(String propertyPrefix, ConfigKey key) {
    try {
      return source
          .lookup()
          .apply(propertyPrefix + key.getSuffix())
          .map(value -> SURROUNDING_WHITESPACE.matcher(value).replaceAll(""));
    } catch (IllegalArgumentException e) {
      errors.add(String.valueOf(e.getMessage()));
      unresolvableKeys.add(key);
      return Optional.empty();
    }
  }
}
