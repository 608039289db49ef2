package dev.latchkey.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.internal.cdi.LockEngineRegistry;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
@QuarkusTestResource(RedisTestResource.class)
class LaunchModeTest {
  @Inject LockEngineRegistry registry;

  @Test
  void trustsEmptyStoreByDefaultInTestMode() {
    assertThat(registry.getPropertySource().lookup().apply("lock.redis.trust-empty-store"))
        .isEmpty();
    assertThat(registry.findConfig("").orElseThrow().redis().trustEmptyStore()).isTrue();
  }
}
