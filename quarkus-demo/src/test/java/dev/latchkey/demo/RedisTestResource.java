package dev.latchkey.demo;

import dev.latchkey.fixtures.RedisServer;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** Starts a dedicated Redis process for the application under test. */
public class RedisTestResource implements QuarkusTestResourceLifecycleManager {
  private RedisServer redis;

  @Override
  public Map<String, String> start() {
    redis = new RedisServer();
    return Map.of("lock.redis.address", redis.getAddress());
  }

  @Override
  public void stop() {
    redis.close();
  }
}
