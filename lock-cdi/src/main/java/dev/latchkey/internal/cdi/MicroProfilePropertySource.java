package dev.latchkey.internal.cdi;

import dev.latchkey.internal.config.PropertySource;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * Adapts MicroProfile Config, and undoes the changes that runtimes silently make to a value. For an
 * unresolvable reference, Quarkus drops the property and Payara the reference. Quarkus also
 * replaces {@code $$} in a password with {@code $}. Both report an empty value as absent, and
 * Payara then uses the value of a source with a lower ordinal.
 */
final class MicroProfilePropertySource {
  /** Matches a reference without a default, or an unterminated one. Other forms vary by runtime. */
  private static final Pattern REQUIRED_REFERENCE =
      Pattern.compile("(?<!\\\\)\\$\\{(?:([^{}:=$]*)}|[^}]*$)");

  private MicroProfilePropertySource() {}

  static PropertySource of(Config config) {
    return new PropertySource(
        () -> config.getPropertyNames().iterator(), name -> readValue(name, config));
  }

  private static Optional<String> readValue(String name, Config config) {
    ConfigValue configValue = config.getConfigValue(name);
    String rawValue = configValue.getRawValue();
    if ((rawValue == null || PropertySource.isPrefixProperty(name))
        && isEmptyInSource(name, configValue, config)) {
      return Optional.of("");
    } else if (rawValue != null && rawValue.contains("$") && !rawValue.contains("${")) {
      return Optional.of(rawValue);
    } else if (rawValue != null
        && REQUIRED_REFERENCE
            .matcher(rawValue)
            .results()
            .map(reference -> reference.group(1))
            .anyMatch(
                referencedName -> referencedName == null || !isDefined(referencedName, config))) {
      // The message omits rawValue, which may contain a password.
      throw new IllegalArgumentException(
          name
              + ": a ${ in its value does not name a property that is set. Set that property, give"
              + " a default as in ${name:default}, or write \\${ for the characters themselves.");
    }
    return "".equals(configValue.getValue())
        ? Optional.of("")
        : config.getOptionalValue(name, String.class);
  }

  /**
   * Returns whether a source that takes precedence over {@code configValue} defines an empty value.
   */
  private static boolean isEmptyInSource(String name, ConfigValue configValue, Config config) {
    int valueOrdinal =
        configValue.getRawValue() == null ? Integer.MIN_VALUE : configValue.getSourceOrdinal();
    String profile = config.getConfigValue(Config.PROFILE).getValue();
    for (ConfigSource source : config.getConfigSources()) {
      // Within one source, the active profile's value takes precedence.
      if ((source.getOrdinal() > valueOrdinal && "".equals(source.getValue(name)))
          || (source.getOrdinal() >= valueOrdinal
              && profile != null
              && "".equals(source.getValue("%" + profile + "." + name)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isDefined(String name, Config config) {
    return config.getConfigValue(name).getValue() != null;
  }
}
