package dev.latchkey.internal.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.latchkey.fixtures.RedisServer;
import dev.latchkey.internal.config.ManagerConfig;
import dev.latchkey.internal.config.PropertySource;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockEngineRegistryTest {
  private final Map<String, String> properties = new HashMap<>();
  private final LockEngineRegistry registry = new LockEngineRegistry(PropertySource.of(properties));

  @AfterEach
  void closeRegistry() {
    registry.close();
  }

  private void openEngines(String... lines) {
    for (String line : lines) {
      properties.put(line.substring(0, line.indexOf('=')), line.substring(line.indexOf('=') + 1));
    }
    registry.openEngines();
  }

  @ParameterizedTest
  @CsvSource({
    "lock.managers.my-billing.store,my-billing",
    "lock.managers.myBilling.store,myBilling",
    "lock.managers.my.billing.store,my.billing",
    "LOCK_MANAGERS_MY_BILLING_STORE,my-billing",
    "LOCK_MANAGERS_MYBILLING_STORE,mybilling"
  })
  void resolvesEverySpellingToOneEngineAndNormalizedName(String property, String expectedName) {
    openEngines(property + "=memory");

    for (String spelling : new String[] {"my-billing", "myBilling", "MY_BILLING"}) {
      assertThat(registry.findEngine(spelling)).containsSame(registry.getOrOpenEngine(spelling));
      assertThat(registry.findConfig(spelling).map(ManagerConfig::managerName))
          .contains("mybilling");
    }
    assertThat(registry.getEngines()).containsOnlyKeys(expectedName);
  }

  @Test
  void mergesFileAndEnvironmentPropertiesOfOneManager() {
    openEngines(
        "lock.store=memory",
        "lock.managers.myBilling.store=memory",
        "LOCK_MANAGERS_MY_BILLING_LEASE=3s",
        "LOCK_MANAGERS_MYBILLING_HEALTH_ENABLED=false");

    ManagerConfig billing = registry.findConfig("my-billing").orElseThrow();
    assertThat(registry.getEngines()).containsOnlyKeys("", "myBilling");
    assertThat(billing.defaults().lease()).isEqualTo(Duration.ofSeconds(3));
    assertThat(billing.readinessEnabled()).isFalse();
  }

  @Test
  void rejectsConflictingValuesUnderTwoSpellings() {
    assertThatThrownBy(
            () ->
                openEngines(
                    "lock.managers.myBilling.store=memory",
                    "lock.managers.myBilling.lease=5s",
                    "LOCK_MANAGERS_MY_BILLING_LEASE=3s"))
        .hasMessageContainingAll(
            "lock.managers.myBilling.lease conflicts with", "LOCK_MANAGERS_MYBILLING_LEASE");
  }

  @Test
  void notifiesListenerOfEngineOpenedAfterStartup() {
    openEngines("lock.store=memory");
    Map<String, Object> notifiedEngines = new HashMap<>();
    registry.setEngineListener(notifiedEngines::put);

    properties.put("lock.managers.late.store", "memory");
    registry.getOrOpenEngine("late");

    assertThat(notifiedEngines).containsOnlyKeys("", "late").isEqualTo(registry.getEngines());
  }

  @Test
  void defersConnectOnlyForEnginesOpenedAtStartup() {
    try (RedisServer defaultServer = new RedisServer();
        RedisServer lateServer = new RedisServer()) {
      openEngines("lock.redis.address=" + defaultServer.getAddress());
      assertThat(registry.getOrOpenEngine("")).isSameAs(registry.getEngines().get(""));
      properties.put("lock.managers.late.redis.address", lateServer.getAddress());

      registry.getOrOpenEngine("late");
      await().until(() -> lateServer.readInfoField("pubsub_channels") == 1);
      assertThat(defaultServer.readInfoField("connected_clients"))
          .as("only the test's own connection")
          .isOne();

      registry.connectEngines();
      await().until(() -> defaultServer.readInfoField("pubsub_channels") == 1);
      registry.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"true,,true", "false,,false", "true,false,false", "false,true,true"})
  void launchModeSetsDefaultOfTrustEmptyStoreForEveryManager(
      boolean devOrTestMode, String explicitValue, boolean expectedValue) {
    LockEngineRegistry launchedRegistry =
        new LockEngineRegistry(PropertySource.of(properties), devOrTestMode);
    try (RedisServer redis = new RedisServer()) {
      configureManager("lock.", redis, explicitValue);
      configureManager("lock.managers.billing.", redis, explicitValue);
      launchedRegistry.openEngines();
      configureManager("lock.managers.late.", redis, explicitValue);
      launchedRegistry.getOrOpenEngine("late");

      assertThat(List.of("", "billing", "late"))
          .map(name -> launchedRegistry.findConfig(name).orElseThrow().redis().trustEmptyStore())
          .containsOnly(expectedValue);
    } finally {
      launchedRegistry.close();
    }
  }

  @Test
  void doesNotParseTrustEmptyStoreVariableAsStoreOfAnotherManager() {
    openEngines(
        "LOCK_MANAGERS_BILLING_STORE=memory", "LOCK_MANAGERS_BILLING_REDIS_TRUST_EMPTY_STORE=true");

    assertThat(registry.getEngines()).containsOnlyKeys("billing");
  }

  private void configureManager(String propertyPrefix, RedisServer redis, String trustEmptyStore) {
    properties.put(propertyPrefix + "redis.address", redis.getAddress());
    if (trustEmptyStore != null) {
      properties.put(propertyPrefix + "redis.trust-empty-store", trustEmptyStore);
    }
  }

  @Test
  void findEngineOpensNoEngine() {
    openEngines(
        "lock.store=memory", "lock.managers.emptied.store=", "%test.lock.managers.t.store=memory");

    assertThat(registry.findEngine("other")).isEmpty();
    assertThat(registry.findEngine("-")).isEmpty();
    assertThat(registry.getEngines()).containsOnlyKeys("");
  }

  @Test
  void reportsErrorsOfAllManagersAndOpensNoEngine() {
    assertThatThrownBy(
            () ->
                openEngines(
                    "lock.store=memory",
                    "lock.lease=5",
                    "lock.wiat=1s",
                    "lock.admin.token=short",
                    "lock.managers.valid.store=memory",
                    "lock.managers.unused.redis.address=cache:0",
                    "LOCK_MANAGERS_EU_BILLING_LEASE=5s"))
        .hasMessageContainingAll(
            "lock.lease is invalid: ",
            "Did you mean lock.wait?",
            "lock.admin.token is too easy",
            "lock.managers.unused.redis.address is invalid: ",
            "lock.managers.eu-billing.redis.address is not set");
    assertThat(registry.getEngines()).isEmpty();
  }
}
