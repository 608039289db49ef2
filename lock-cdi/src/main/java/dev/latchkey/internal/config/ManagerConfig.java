package dev.latchkey.internal.config;

import dev.latchkey.LockRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One manager's validated configuration.
 *
 * @param managerName the normalized name, which determines the acquisition order across managers
 * @param redis null if locks are stored in memory
 * @param readinessEnabled whether the application's readiness depends on this manager
 */
public record ManagerConfig(
    String managerName,
    LockDefaults defaults,
    @Nullable RedisConfig redis,
    boolean readinessEnabled) {

  /** Reads a manager's properties, with the production defaults. */
  public static ManagerConfig readFrom(PropertySource source, String managerName) {
    return readFrom(source, managerName, /* devOrTestMode= */ false);
  }

  /**
   * Reads a manager's properties. A named manager inherits nothing from the default one.
   *
   * @param managerName empty for the default manager
   * @param devOrTestMode whether {@code redis.trust-empty-store} defaults to true
   * @throws IllegalArgumentException with one line per validation error, naming its property
   */
  public static ManagerConfig readFrom(
      PropertySource source, String managerName, boolean devOrTestMode) {
    return readFrom(source, ManagerName.resolveAlias(source, managerName), devOrTestMode);
  }

  static ManagerConfig readFrom(PropertySource source, ManagerName name, boolean devOrTestMode) {
    String normalizedName = name.getNormalizedName();
    PropertyReader reader = new PropertyReader(source, name);
    Duration waitTimeout =
        reader.readParsed(
            ConfigKey.WAIT, Duration.ofSeconds(10), DurationParser::parseDurationOrForever);
    Duration lease =
        reader.readDuration(
            ConfigKey.LEASE,
            Duration.ofSeconds(15),
            LockRequest.MIN_LEASE,
            DurationParser::parseDuration);
    Duration maxHold =
        reader.readDuration(
            ConfigKey.MAX_HOLD,
            Duration.ofHours(1),
            LockRequest.MIN_LEASE,
            DurationParser::parseDurationOrForever);
    Duration shutdownTimeout =
        reader.readParsed(
            ConfigKey.SHUTDOWN_TIMEOUT, Duration.ofSeconds(5), DurationParser::parseDuration);
    String store = reader.readChoice(ConfigKey.STORE, "redis", List.of("redis", "memory"));
    RedisConfig redis =
        store.equals("redis")
            ? new RedisConfigReader(reader).readConfig(lease, devOrTestMode)
            : null;
    boolean readinessEnabled = reader.readBoolean(ConfigKey.HEALTH_ENABLED, true);
    if (!normalizedName.isEmpty()) {
      reader.rejectIfSet(
          "is not supported, since one admin resource serves all managers. Set it under lock.admin"
              + " instead.",
          ConfigKey.ADMIN_ROLE,
          ConfigKey.ADMIN_TOKEN);
    }
    reader.throwIfInvalid();
    Duration maxValidity = redis == null ? Duration.ZERO : redis.maxValidity();
    return new ManagerConfig(
        normalizedName,
        new LockDefaults(waitTimeout, lease, maxHold, maxValidity, shutdownTimeout),
        redis,
        readinessEnabled);
  }
}
