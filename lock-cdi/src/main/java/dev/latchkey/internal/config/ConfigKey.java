package dev.latchkey.internal.config;

/**
 * Every property of a manager, with its name under {@code lock.} or {@code lock.managers.<name>.}.
 */
enum ConfigKey {
  STORE("store"),
  PREFIX("prefix"),
  WAIT("wait"),
  LEASE("lease"),
  MAX_HOLD("max-hold"),
  SHUTDOWN_TIMEOUT("shutdown-timeout"),
  ADDRESS("redis.address"),
  MODE("redis.mode"),
  USERNAME("redis.username"),
  PASSWORD("redis.password"),
  DATABASE("redis.database"),
  SENTINEL_MASTER("redis.sentinel-master"),
  SENTINEL_USERNAME("redis.sentinel-username"),
  SENTINEL_PASSWORD("redis.sentinel-password"),
  TLS_CA("redis.tls.ca"),
  TLS_CERTIFICATE("redis.tls.certificate"),
  TLS_KEY("redis.tls.key"),
  TLS_KEY_PASSWORD("redis.tls.key-password"),
  REPLICAS("redis.replicas"),
  TIMEOUT("redis.timeout"),
  POOL_MIN("redis.pool.min"),
  POOL_MAX("redis.pool.max"),
  RESTART_GRACE("redis.restart-grace"),
  TRUST_EMPTY_STORE("redis.trust-empty-store"),
  ALLOW_EVICTION("redis.allow-eviction"),
  HEALTH_ENABLED("health.enabled"),
  ADMIN_ROLE("admin.role"),
  ADMIN_TOKEN("admin.token");

  private final String suffix;
  private final String environmentSuffix;

  ConfigKey(String suffix) {
    this.suffix = suffix;
    this.environmentSuffix = PropertySource.toEnvironmentName(suffix);
  }

  /** Returns the name without the manager's prefix, such as {@code redis.pool.min}. */
  String getSuffix() {
    return suffix;
  }

  /** Returns the suffix as in an environment variable, such as {@code REDIS_POOL_MIN}. */
  String getEnvironmentSuffix() {
    return environmentSuffix;
  }
}
