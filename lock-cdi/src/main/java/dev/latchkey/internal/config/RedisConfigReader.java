package dev.latchkey.internal.config;

import dev.latchkey.LockRequest;
import dev.latchkey.internal.util.MessageFormatter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads a manager's {@link RedisConfig}, and adds validation errors to its reader. */
final class RedisConfigReader {
  private static final Duration DEFAULT_RESTART_GRACE = Duration.ofSeconds(15);
  private static final Duration MIN_TIMEOUT = Duration.ofMillis(10);
  private static final Duration MAX_TIMEOUT = Duration.ofHours(1);

  private final PropertyReader reader;

  RedisConfigReader(PropertyReader reader) {
    this.reader = reader;
  }

  RedisConfig readConfig(Duration lease, boolean devOrTestMode) {
    List<RedisEndpoint> servers = applyCredentialsAndDatabase(readAddresses());
    RedisMode mode =
        reader.readChoice(ConfigKey.MODE, RedisMode.SINGLE, List.of(RedisMode.values()));
    mode.validateServers(reader, servers);
    int poolMax = reader.readInt(ConfigKey.POOL_MAX, 8, 1);
    int poolMin = reader.readInt(ConfigKey.POOL_MIN, 1, 1);
    if (poolMin > poolMax) {
      reader.addConstraintError(
          ConfigKey.POOL_MIN,
          "at most " + reader.getPropertyName(ConfigKey.POOL_MAX) + " (" + poolMax + ")");
    }
    Duration maxValidity = readRestartGrace();
    // Without the property, a node of version 0.1.0 keeps its locks valid for a whole lock.lease.
    Duration restartGrace =
        reader.readString(ConfigKey.RESTART_GRACE).isEmpty() && lease.compareTo(maxValidity) > 0
            ? lease
            : maxValidity;
    return new RedisConfig(
        reader.getPropertyPrefix(),
        mode,
        servers,
        SentinelConfig.readFrom(reader, mode),
        TlsConfig.readFrom(reader, servers),
        readReplicaCount(),
        readKeyPrefix(),
        readTimeout(),
        poolMin,
        poolMax,
        restartGrace,
        maxValidity,
        reader.readBoolean(ConfigKey.TRUST_EMPTY_STORE, devOrTestMode),
        reader.readBoolean(ConfigKey.ALLOW_EVICTION, false));
  }

  private List<RedisEndpoint> readAddresses() {
    if (reader.readString(ConfigKey.ADDRESS).isPresent()) {
      return reader.readParsed(ConfigKey.ADDRESS, List.of(), RedisAddressParser::parseAddresses);
    }
    reader.addError(
        ConfigKey.ADDRESS,
        "is not set. Set it, or "
            + PropertySource.toEnvironmentName(reader.getPropertyName(ConfigKey.ADDRESS))
            + ", to your Redis address, such as redis://localhost:6379. For tests in one JVM, set "
            + reader.getPropertyName(ConfigKey.STORE)
            + "=memory.");
    return List.of();
  }

  private Duration readTimeout() {
    Duration timeout =
        reader.readDuration(
            ConfigKey.TIMEOUT, Duration.ofSeconds(2), MIN_TIMEOUT, DurationParser::parseDuration);
    if (timeout.compareTo(MAX_TIMEOUT) > 0) {
      reader.addConstraintError(ConfigKey.TIMEOUT, "at most " + MAX_TIMEOUT.toHours() + "h");
    }
    return timeout;
  }

  private Duration readRestartGrace() {
    Duration grace =
        reader.readParsed(
            ConfigKey.RESTART_GRACE, DEFAULT_RESTART_GRACE, DurationParser::parseDuration);
    if (grace.isPositive() && grace.compareTo(LockRequest.MIN_LEASE) < 0) {
      reader.addConstraintError(
          ConfigKey.RESTART_GRACE, "0 or at least " + LockRequest.MIN_LEASE.toMillis() + "ms");
    }
    return grace;
  }

  private OptionalInt readReplicaCount() {
    String value = reader.readNonEmpty(ConfigKey.REPLICAS).orElse("auto");
    if (value.matches("\\d{1,3}")) {
      return OptionalInt.of(Integer.parseInt(value));
    } else if (!value.equalsIgnoreCase("auto")) {
      reader.addConstraintError(ConfigKey.REPLICAS, "auto or an integer from 0 to 999");
    }
    return OptionalInt.empty();
  }

  private String readKeyPrefix() {
    String prefix = reader.readPossiblyEmpty(ConfigKey.PREFIX).orElse("lock:");
    // A hash tag that starts in the prefix and ends in the key would put a lock and its auxiliary
    // keys in different slots.
    if (!prefix.matches("(?s)[^{]*(\\{[^}]+}.*)?")) {
      reader.addError(
          ConfigKey.PREFIX,
          "is "
              + MessageFormatter.quote(prefix)
              + ", but its first brace must open a complete hash tag, as in {lock}:.");
    }
    return prefix;
  }

  private List<RedisEndpoint> applyCredentialsAndDatabase(List<RedisEndpoint> servers) {
    Optional<String> username = reader.readString(ConfigKey.USERNAME);
    Optional<String> password = reader.readPassword(ConfigKey.PASSWORD);
    Optional<Integer> database =
        reader
            .readPossiblyEmpty(ConfigKey.DATABASE)
            .map(unused -> reader.readInt(ConfigKey.DATABASE, 0, 0));
    return servers.stream()
        .map(
            server ->
                new RedisEndpoint(
                    server.tls(),
                    server.host(),
                    server.port(),
                    mergeValues(ConfigKey.USERNAME, username, server.username()),
                    mergeValues(ConfigKey.PASSWORD, password, server.password()),
                    mergeValues(ConfigKey.DATABASE, database, server.database())))
        .toList();
  }

  /**
   * Returns the value that is set in the property or in the address. If both are, they must match.
   */
  private <T> @Nullable T mergeValues(
      ConfigKey key, Optional<T> propertyValue, @Nullable T addressValue) {
    if (addressValue != null
        && propertyValue.isPresent()
        && !propertyValue.get().equals(addressValue)) {
      reader.addError(
          key,
          // The other two are credentials.
          (key == ConfigKey.DATABASE ? "is " + propertyValue.get() + ", which " : "")
              + "differs from the value in "
              + reader.getPropertyName(ConfigKey.ADDRESS)
              + ". Remove one of the two.");
    }
    return propertyValue.isPresent() ? propertyValue.get() : addressValue;
  }
}
