package dev.latchkey.internal.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Loads all of an application's {@code lock.*} properties, and reports their errors together. */
public final class ConfigLoader {
  private ConfigLoader() {}

  /**
   * Returns every manager's configuration by name. The default manager's name is empty, and an
   * application with named managers need not have a default one.
   *
   * @param devOrTestMode whether {@code redis.trust-empty-store} defaults to true
   * @throws IllegalArgumentException with one line per validation error
   */
  public static SortedMap<String, ManagerConfig> loadManagerConfigs(
      PropertySource source, boolean devOrTestMode) {
    List<String> errors = new ArrayList<>();
    collectError(errors, () -> PropertyNameValidator.validateNames(source));
    List<ManagerName> managerNames = new ArrayList<>(ManagerName.findAll(source));
    if (managerNames.isEmpty() || hasDefaultManagerProperty(source)) {
      managerNames.addFirst(ManagerName.DEFAULT);
    }
    SortedMap<String, ManagerConfig> configs = new TreeMap<>();
    for (ManagerName name : managerNames) {
      collectError(
          errors,
          () ->
              configs.put(
                  name.getDisplayName(), ManagerConfig.readFrom(source, name, devOrTestMode)));
    }
    collectError(errors, () -> AdminConfig.readFrom(source));
    if (!errors.isEmpty()) {
      throw new IllegalArgumentException(String.join("\n", errors));
    }
    return configs;
  }

  /** The admin properties do not count, since they apply to all managers. */
  private static boolean hasDefaultManagerProperty(PropertySource source) {
    return Arrays.stream(ConfigKey.values())
        .filter(key -> key != ConfigKey.ADMIN_ROLE && key != ConfigKey.ADMIN_TOKEN)
        .anyMatch(key -> source.isSet("lock." + key.getSuffix()));
  }

  private static void collectError(List<String> errors, Runnable validation) {
    try {
      validation.run();
    } catch (IllegalArgumentException e) {
      errors.add(String.valueOf(e.getMessage()));
    }
  }
}
