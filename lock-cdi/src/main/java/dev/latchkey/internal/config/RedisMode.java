package dev.latchkey.internal.config;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The topology of the servers in {@code redis.address}. */
public enum RedisMode {
  /** One server, or one proxy endpoint for several. */
  SINGLE,
  /** Sentinels, from which the primary is discovered. */
  SENTINEL,
  /** Seed nodes of a cluster, from which the other nodes are discovered. */
  CLUSTER,
  /** A primary and its replicas, with failover by an external service. */
  REPLICATED,
  /** The primary first, then its replicas. */
  MASTER_REPLICA,
  /** Independent servers, a majority of which must grant each lock. */
  QUORUM;

  /** Returns the value of {@code redis.mode} that selects this mode. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Adds an error to {@code reader} if {@code servers} are invalid in this mode. */
  void validateServers(PropertyReader reader, List<RedisEndpoint> servers) {
    if (this == QUORUM) {
      validateQuorum(reader, servers);
    } else if (this == SINGLE && servers.size() > 1) {
      reader.addError(
          ConfigKey.ADDRESS,
          "lists "
              + servers.size()
              + " servers, but "
              + reader.getPropertyName(ConfigKey.MODE)
              + " is single.");
    } else if (!servers.stream()
        .allMatch(server -> server.hasSameConnectionOptions(servers.getFirst()))) {
      reader.addError(
          ConfigKey.ADDRESS,
          "lists addresses that differ in scheme, credentials or database. In mode "
              + this
              + " these must be equal for all servers.");
    } else if (this == CLUSTER
        && !servers.isEmpty()
        && servers.getFirst().getDatabaseOrDefault() != 0) {
      reader.addError(
          ConfigKey.DATABASE,
          "is "
              + servers.getFirst().getDatabaseOrDefault()
              + ", but a cluster has only database 0. The value may also come from "
              + reader.getPropertyName(ConfigKey.ADDRESS)
              + ".");
    }
  }

  private static void validateQuorum(PropertyReader reader, List<RedisEndpoint> servers) {
    if (servers.size() == 1 || (servers.size() % 2 == 0 && !servers.isEmpty())) {
      reader.addError(
          ConfigKey.ADDRESS,
          "must list an odd number of servers, at least 3, in mode quorum, but lists "
              + servers.size()
              + ".");
    }
    Set<String> addresses = new HashSet<>();
    for (RedisEndpoint server : servers) {
      String canonicalHost = server.host().replaceFirst("^(localhost|\\[::1])$", "127.0.0.1");
      if (!addresses.add(canonicalHost + ":" + server.port())) {
        reader.addError(
            ConfigKey.ADDRESS,
            "lists " + server + " twice. The servers of a quorum must be independent.");
      }
    }
  }
}
