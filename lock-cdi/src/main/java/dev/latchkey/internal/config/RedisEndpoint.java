package dev.latchkey.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * The address and credentials of one Redis server.
 *
 * @param host a host name, an IPv4 address, or an IPv6 address in brackets
 */
public record RedisEndpoint(
    boolean tls,
    String host,
    int port,
    @Nullable String username,
    @Nullable String password,
    @Nullable Integer database) {

  /** Returns the database index, which defaults to 0. */
  public int getDatabaseOrDefault() {
    return database == null ? 0 : database;
  }

  /** Returns whether {@code other} has the same scheme, credentials and database. */
  boolean hasSameConnectionOptions(RedisEndpoint other) {
    return other.equals(
        new RedisEndpoint(tls, other.host(), other.port(), username, password, database));
  }

  /** Omits the credentials, so that the result is safe in any message. */
  @Override
  public String toString() {
    return (tls ? "rediss://" : "redis://") + host + ":" + port;
  }
}
