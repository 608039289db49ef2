package dev.latchkey.internal.redis.pipeline;

import dev.latchkey.internal.config.RedisConfig;
import dev.latchkey.internal.config.RedisEndpoint;
import dev.latchkey.internal.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Detects two addresses of a quorum that lead to one server, which would vote twice. Thread-safe.
 */
public final class DuplicateServerDetector {
  private final RedisConfig config;
  private final Map<RedisEndpoint, String> incarnationsByServer = new HashMap<>();
  private volatile @Nullable StoreException failure;

  public DuplicateServerDetector(RedisConfig config) {
    this.config = config;
  }

  /** Returns the error to report while two addresses lead to one server, and otherwise null. */
  public @Nullable StoreException getFailure() {
    return failure;
  }

  /**
   * Fails the handshake with {@code server} if another address has the same {@code incarnation}.
   */
  synchronized void registerServer(RedisEndpoint server, String incarnation) {
    incarnationsByServer.remove(server);
    for (Map.Entry<RedisEndpoint, String> other : incarnationsByServer.entrySet()) {
      if (other.getValue().equals(incarnation)) {
        StoreException duplicate =
            new StoreException(
                StoreException.Kind.MISCONFIGURED,
                "%s and %s are one server. List independent servers in %sredis.address."
                    .formatted(other.getKey(), server, config.propertyPrefix()));
        failure = duplicate;
        throw new CompletionException(duplicate);
      }
    }
    incarnationsByServer.put(server, incarnation);
    if (incarnationsByServer.size() == config.servers().size()) {
      failure = null;
    }
  }
}
