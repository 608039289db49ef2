package dev.latchkey.internal.config;

import static dev.latchkey.internal.config.PropertySource.toEnvironmentName;

import dev.latchkey.internal.util.MessageFormatter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Detects misspelled property names, which would otherwise be ignored silently. */
public final class PropertyNameValidator {
  private static final Logger LOG = System.getLogger(PropertyNameValidator.class.getName());

  // The largest edit distances from a valid name that count as a typo.
  private static final int MAX_DOTTED_TYPO_DISTANCE = 2;
  private static final int MAX_ENVIRONMENT_TYPO_DISTANCE = 1;

  /** An ignored dotted name within this edit distance is logged at INFO instead of DEBUG. */
  private static final int MAX_INFO_DISTANCE = 6;

  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_(HOST|PORT.*)|PORT_\\d+_(TCP|UDP).*)");

  private PropertyNameValidator() {}

  /**
   * Validates every name that starts with {@code lock.} or {@code LOCK_}. A name that resembles no
   * valid one, such as {@code LOCK_FILE}, is accepted, since it may be the application's own.
   *
   * @throws IllegalArgumentException naming each misspelled property and the nearest valid one
   */
  public static void validateNames(PropertySource source) {
    List<String> errors = new ArrayList<>();
    for (String name : source.getLockPropertyNames()) {
      String environmentName = toEnvironmentName(name);
      if (!source.isSet(name)
          && !PropertySource.isPrefixProperty(findNearestProperty(environmentName))) {
        // Only a prefix has an effect when it is blank.
        continue;
      }
      if (!environmentName.startsWith("LOCK_")) {
        errors.add(
            MessageFormatter.quote(name)
                + " has an unexpected character before \"lock\", such as a byte order mark. Save"
                + " the file as UTF-8 without one.");
      } else if (!isServiceLink(name, environmentName, source)) {
        findTypoError(name, environmentName, source).ifPresent(errors::add);
      }
    }
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", errors));
    }
  }

  private static Optional<String> findTypoError(
      String name, String environmentName, PropertySource source) {
    Optional<String> equivalentName =
        Arrays.stream(ConfigKey.values())
            .filter(key -> environmentName.equals("LOCK_" + key.getEnvironmentSuffix()))
            .map(key -> "lock." + key.getSuffix())
            .findAny()
            .or(
                () ->
                    ManagerName.parsePropertyName(name)
                        .map(ManagerName.ManagerProperty::getDottedName));
    if (equivalentName.isPresent()) {
      // "lock.max_hold" has the environment name of "lock.max-hold", but no lookup finds it.
      return equivalentName
          .filter(validName -> !source.isSet(validName))
          .map(validName -> formatSuggestion(name, validName));
    }
    String nearestName = findNearestProperty(environmentName);
    int distance = computeEditDistance(environmentName, toEnvironmentName(nearestName));
    boolean dotted = name.startsWith("lock.");
    if (distance <= (dotted ? MAX_DOTTED_TYPO_DISTANCE : MAX_ENVIRONMENT_TYPO_DISTANCE)
        || environmentName.startsWith("LOCK_REDIS_")
        || environmentName.startsWith("LOCK_MANAGERS_")) {
      return Optional.of(formatSuggestion(name, nearestName));
    }
    LOG.log(
        dotted && distance <= MAX_INFO_DISTANCE ? Level.INFO : Level.DEBUG,
        formatSuggestion(name, nearestName) + " It is ignored.");
    return Optional.empty();
  }

  private static String findNearestProperty(String environmentName) {
    return listCandidateNames(environmentName)
        .min(
            Comparator.comparingInt(
                candidate -> computeEditDistance(environmentName, toEnvironmentName(candidate))))
        .orElseThrow();
  }

  private static String formatSuggestion(String name, String validName) {
    return MessageFormatter.quote(name)
        + " is not a property of Latchkey. Did you mean "
        + validName
        + "?";
  }

  /** Kubernetes sets such variables in every pod for a service named like {@code lock-redis}. */
  private static boolean isServiceLink(String name, String environmentName, PropertySource source) {
    return SERVICE_LINK.matcher(environmentName).matches()
        || (environmentName.endsWith("_PORT")
            && source
                .getNonBlankLookup()
                .apply(name)
                .filter(value -> value.startsWith("tcp://"))
                .isPresent());
  }

  private static Stream<String> listCandidateNames(String environmentName) {
    List<String> prefixes = new ArrayList<>(List.of("lock."));
    Matcher matcher = Pattern.compile("LOCK_MANAGERS?_(.+)").matcher(environmentName);
    if (matcher.matches()) {
      // A manager's name may contain separators, so it may end at any of them.
      String remainder = matcher.group(1).toLowerCase(Locale.ROOT);
      for (int end = remainder.indexOf('_'); end > 0; end = remainder.indexOf('_', end + 1)) {
        prefixes.add("lock.managers." + remainder.substring(0, end).replace('_', '-') + ".");
      }
    }
    return prefixes.stream()
        .flatMap(prefix -> Arrays.stream(ConfigKey.values()).map(key -> prefix + key.getSuffix()));
  }

  /** Computes the Levenshtein distance, keeping one row of the matrix. */
  private static int computeEditDistance(String first, String second) {
    int[] row = IntStream.rangeClosed(0, second.length()).toArray();
    for (int i = 1; i <= first.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= second.length(); j++) {
        int substitutionCost = diagonal + (first.charAt(i - 1) == second.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substitutionCost, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[second.length()];
  }
}
