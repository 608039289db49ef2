package dev.latchkey.bench.peers;

import java.util.List;
import java.util.Map;

/**
 * The Redis servers that a client connects to.
 *
 * @param mode the value of {@code lock.redis.mode}
 * @param ports the loopback ports, with a primary before its replica
 */
public record RedisEndpoint(String mode, List<Integer> ports) {
  public static final String HOST = "127.0.0.1";

  /**
   * Returns the Latchkey properties for these servers, which are new and need no recovery. All
   * others keep their defaults.
   */
  public Map<String, String> getLockProperties() {
    return Map.of(
        "lock.redis.mode",
        mode,
        "lock.redis.address",
        String.join(",", getUrls()),
        "lock.redis.trust-empty-store",
        "true");
  }

  List<String> getUrls() {
    return ports.stream().map(port -> "redis://" + HOST + ":" + port).toList();
  }
}
