package dev.latchkey.internal.config;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that is specific to Sentinel.
 *
 * @param masterName the name under which the sentinels monitor the primary
 * @param username the sentinels' own user
 * @param password null to use the servers' password, if the sentinels require one
 */
public record SentinelConfig(
    String masterName, @Nullable String username, @Nullable String password) {

  /** Returns null unless {@code mode} is {@code SENTINEL}. */
  static @Nullable SentinelConfig readFrom(PropertyReader reader, RedisMode mode) {
    if (mode != RedisMode.SENTINEL) {
      reader.rejectIfSet(
          "requires mode sentinel, but "
              + reader.getPropertyName(ConfigKey.MODE)
              + " is "
              + mode
              + ".",
          ConfigKey.SENTINEL_MASTER,
          ConfigKey.SENTINEL_USERNAME,
          ConfigKey.SENTINEL_PASSWORD);
      return null;
    }
    Optional<String> master = reader.readString(ConfigKey.SENTINEL_MASTER);
    if (master.isEmpty()) {
      reader.addError(
          ConfigKey.SENTINEL_MASTER,
          "is not set. Set it to the name after \"sentinel monitor\", such as mymaster.");
    }
    return new SentinelConfig(
        master.orElse(""),
        reader.readString(ConfigKey.SENTINEL_USERNAME).orElse(null),
        reader.readPassword(ConfigKey.SENTINEL_PASSWORD).orElse(null));
  }

  /** Omits the credentials, so that the result is safe in any message. */
  @Override
  public String toString() {
    return masterName;
  }
}
