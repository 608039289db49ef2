package dev.latchkey.internal.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The names under which one manager is configured. Environment variables preserve neither case nor
 * separators, so names that differ only in those are aliases of one manager.
 *
 * @param aliases the text after {@code lock.managers.}; one empty string for the default manager
 */
public record ManagerName(List<String> aliases) {
  static final ManagerName DEFAULT = new ManagerName(List.of(""));

  private static final String PREFIX = "lock.managers.";
  private static final String ENVIRONMENT_PREFIX = PropertySource.toEnvironmentName(PREFIX);
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]");

  /** The longest suffix must match first: {@code REDIS_TRUST_EMPTY_STORE} ends in {@code STORE}. */
  private static final List<ConfigKey> KEYS_BY_DESCENDING_LENGTH =
      Arrays.stream(ConfigKey.values())
          .sorted(Comparator.comparingInt((ConfigKey key) -> key.getSuffix().length()).reversed())
          .toList();

  /** One property of a named manager. */
  record ManagerProperty(String alias, ConfigKey key) {
    String getDottedName() {
      return PREFIX + alias + "." + key.getSuffix();
    }
  }

  /** Returns the same text for all aliases of a manager. It is empty only for the default one. */
  public static String normalizeName(String alias) {
    String normalized = SEPARATORS.matcher(alias).replaceAll("").toLowerCase(Locale.ROOT);
    return normalized.isEmpty() ? alias.strip() : normalized;
  }

  /** Returns the named managers for which {@code source} sets at least one property. */
  static List<ManagerName> findAll(PropertySource source) {
    NavigableSet<String> dottedAliases = new TreeSet<>();
    NavigableSet<String> environmentAliases = new TreeSet<>();
    for (String name : source.getLockPropertyNames()) {
      NavigableSet<String> aliases = name.startsWith(PREFIX) ? dottedAliases : environmentAliases;
      parsePropertyName(name)
          .filter(property -> source.isSet(property.getDottedName()))
          .ifPresent(property -> aliases.add(property.alias()));
    }
    // A lookup under a dotted alias already finds the corresponding environment variables.
    environmentAliases.removeIf(
        alias -> dottedAliases.stream().anyMatch(dotted -> haveSameEnvironmentName(dotted, alias)));
    var aliasesByManager = new TreeMap<String, List<String>>();
    for (NavigableSet<String> aliases : List.of(dottedAliases, environmentAliases)) {
      for (String alias : aliases) {
        aliasesByManager
            .computeIfAbsent(normalizeName(alias), unused -> new ArrayList<>())
            .add(alias);
      }
    }
    return aliasesByManager.values().stream()
        .map(aliases -> new ManagerName(List.copyOf(aliases)))
        .toList();
  }

  /** Returns the manager with {@code alias}, even if {@code source} lists no property of it. */
  static ManagerName resolveAlias(PropertySource source, String alias) {
    return findAll(source).stream()
        .filter(name -> name.getNormalizedName().equals(normalizeName(alias)))
        .findAny()
        .orElse(new ManagerName(List.of(alias)));
  }

  /** Parses a property name in any form. Returns empty unless it belongs to a named manager. */
  static Optional<ManagerProperty> parsePropertyName(String name) {
    String environmentName = PropertySource.toEnvironmentName(name);
    for (ConfigKey key : KEYS_BY_DESCENDING_LENGTH) {
      int aliasEndIndex = name.length() - key.getSuffix().length() - 1;
      if (environmentName.startsWith(ENVIRONMENT_PREFIX)
          && aliasEndIndex > PREFIX.length()
          && environmentName.endsWith("_" + key.getEnvironmentSuffix())) {
        String alias = name.substring(PREFIX.length(), aliasEndIndex);
        return Optional.of(
            new ManagerProperty(
                name.startsWith(PREFIX) ? alias : alias.toLowerCase(Locale.ROOT).replace('_', '-'),
                key));
      }
    }
    return Optional.empty();
  }

  /** Returns a name that is equal on every node, whichever alias each node uses. */
  String getNormalizedName() {
    return normalizeName(getDisplayName());
  }

  /** Returns the name as configured, or in lower case if it is only in environment variables. */
  String getDisplayName() {
    return aliases.getFirst();
  }

  /** Returns the prefix of the property names for each alias. */
  List<String> getPropertyPrefixes() {
    return aliases.stream().map(alias -> alias.isEmpty() ? "lock." : PREFIX + alias + ".").toList();
  }

  private static boolean haveSameEnvironmentName(String first, String second) {
    return PropertySource.toEnvironmentName(first).equals(PropertySource.toEnvironmentName(second));
  }
}
