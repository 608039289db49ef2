package dev.latchkey.internal.config;

import dev.latchkey.internal.util.MessageFormatter;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A manager's validated Redis configuration.
 *
 * @param propertyPrefix {@code lock.} or {@code lock.managers.<name>.}, for use in messages
 * @param sentinelConfig null unless {@code mode} is {@code SENTINEL}
 * @param replicas the number of replicas that must acknowledge a grant; empty for {@code auto}
 * @param keyPrefix the prefix of every Redis key and channel
 * @param timeout the timeout of each command
 * @param restartGrace the longest recovery after Redis may have lost data; zero disables recovery
 * @param maxValidity how long one reply may keep a lock valid, at most {@code restartGrace}; zero
 *     for its whole lease
 * @param trustEmptyStore whether an empty store that this node has never seen counts as new
 */
public record RedisConfig(
    String propertyPrefix,
    RedisMode mode,
    List<RedisEndpoint> servers,
    @Nullable SentinelConfig sentinelConfig,
    TlsConfig tls,
    OptionalInt replicas,
    String keyPrefix,
    Duration timeout,
    int minPoolSize,
    int maxPoolSize,
    Duration restartGrace,
    Duration maxValidity,
    boolean trustEmptyStore,
    boolean allowEviction) {

  /** Returns whether this node registers, and reclaims its locks after a data loss. */
  public boolean isRecoveryEnabled() {
    return restartGrace.isPositive();
  }

  /** Returns whether only a replica's acknowledgement can show that the primary was not replaced. */
  public boolean usesReplicaAsAuthority() {
    return !isRecoveryEnabled() || (mode == RedisMode.REPLICATED && servers.size() < 3);
  }

  /** Returns a copy with only {@code server}, for one member of a quorum. */
  public RedisConfig withSingleServer(RedisEndpoint server) {
    return new RedisConfig(
        propertyPrefix,
        mode,
        List.of(server),
        sentinelConfig,
        tls,
        replicas,
        keyPrefix,
        timeout,
        minPoolSize,
        maxPoolSize,
        restartGrace,
        maxValidity,
        trustEmptyStore,
        allowEviction);
  }

  /** Describes the servers for a message, without credentials. */
  public String describeServers() {
    String addresses =
        servers.stream().map(RedisEndpoint::toString).collect(Collectors.joining(", "));
    return sentinelConfig == null
        ? "Redis at " + addresses
        : "Redis "
            + MessageFormatter.quote(sentinelConfig.masterName())
            + " of the sentinels at "
            + addresses;
  }
}
