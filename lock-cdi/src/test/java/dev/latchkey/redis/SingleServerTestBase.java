package dev.latchkey.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.latchkey.LockRequest;
import dev.latchkey.fixtures.FaultyProxy;
import dev.latchkey.fixtures.RedisServer;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test its own Redis server, and a proxy to it that injects network faults. */
@Timeout(120)
public abstract class SingleServerTestBase {
  public static final LockRequest KEY = LockRequest.of("k");

  public final RedisServer redis = new RedisServer();
  final FaultyProxy proxy = new FaultyProxy(redis.getPort());
  public final ManagerFixture managers = new ManagerFixture();

  @AfterEach
  void closeResources() throws IOException {
    try (redis;
        proxy;
        managers) {
      proxy.restore();
    }
  }

  void awaitNoKeys() {
    await().untilAsserted(() -> assertThat(redis.listKeys()).isEmpty());
  }
}
