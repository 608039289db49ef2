package dev.latchkey.internal.config;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManagerConfigTest {
  private static ManagerConfig readConfig(String... namesAndValues) {
    Map<String, String> properties = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      properties.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    PropertyNameValidator.validateNames(PropertySource.of(properties));
    return ManagerConfig.readFrom(PropertySource.of(properties), "");
  }

  private static RedisEndpoint readEndpoint(String address) {
    return readConfig("lock.redis.address", address).redis().servers().getFirst();
  }

  @Test
  void requiresOnlyAnAddress() {
    ManagerConfig config = readConfig("LOCK_REDIS_ADDRESS", "cache:6380");

    assertThat(config.defaults())
        .isEqualTo(
            new LockDefaults(
                ofSeconds(10), ofSeconds(15), ofHours(1), ofSeconds(15), ofSeconds(5)));
    assertThat(config.redis().keyPrefix()).isEqualTo("lock:");
  }

  @Test
  void reportsMissingAddressWithRemedy() {
    assertThatThrownBy(() -> readConfig())
        .hasMessageContainingAll("lock.redis.address", "LOCK_REDIS_ADDRESS", "lock.store=memory");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cache",
        "cache:6379",
        "redis://cache",
        "REDIS://Cache:6379/",
        " redis://cache:6379 \r",
        "\"redis://cache:6379\"",
        "'cache:6379'",
        "cache:6379,",
        "“cache:6379”",
        "\u00a0cache:6379\u200b"
      })
  void normalizesAddress(String address) {
    assertThat(readEndpoint(address))
        .isEqualTo(new RedisEndpoint(false, "cache", 6379, null, null, null));
  }

  @Test
  void parsesEveryUrlComponent() {
    assertThat(readEndpoint("rediss://shop:s%40fe+@[::1]:7000/3"))
        .isEqualTo(new RedisEndpoint(true, "[::1]", 7000, "shop", "s@fe+", 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"p@ss", "a:b", "a,b", "100%", "%zz", "a/b#c?d", "@,:%"})
  void acceptsUnescapedPassword(String password) {
    assertThat(readEndpoint("redis://:" + password + "@cache:6379").password()).isEqualTo(password);
    assertThat(
            readConfig("lock.redis.address", "cache", "lock.redis.password", password)
                .redis()
                .servers()
                .getFirst()
                .password())
        .isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:hunter2",
        "http://:hunter2@cache",
        "redis://:hunter2@cache:99999",
        "redis://:hunter2@",
        "redis://:hunter2@a,b"
      })
  void omitsInvalidAddressFromMessage(String address) {
    assertThatThrownBy(() -> readEndpoint(address))
        .hasMessageStartingWith("lock.redis.address ")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void toStringOmitsPassword() {
    assertThat(readConfig("lock.redis.address", "redis://shop:hunter2@cache").toString())
        .doesNotContain("hunter2");
  }

  @Test
  void reportsAllErrorsTogether() {
    assertThatThrownBy(
            () ->
                readConfig(
                    "lock.redis.address",
                    "redis://:one@cache",
                    "lock.redis.password",
                    "two",
                    "lock.lease",
                    "500",
                    "lock.max-hold",
                    "0",
                    "lock.redis.pool.min",
                    "9",
                    "lock.redis.mode",
                    "ring",
                    "lock.redis.database",
                    "x"))
        .hasMessageContainingAll(
            "lock.redis.password differs",
            "lock.lease is invalid: \"500\" has no unit",
            "lock.max-hold must be at least 10ms, but is 0.",
            "lock.redis.pool.min must be at most lock.redis.pool.max (8), but is 9.",
            "lock.redis.mode must be one of [single, sentinel, cluster, replicated, master-replica,"
                + " quorum], but is ring.",
            "lock.redis.database must be an integer from 0 to 999999999, but is x.");
  }

  @ParameterizedTest
  @CsvSource({
    "lock.redis.adress,lock.redis.address",
    "LOCK_LEESE,lock.lease",
    "lock.maxHold,lock.max-hold",
    "lock.max_hold,lock.max-hold",
    "Lock.Lease,lock.lease",
    "lock.managers.myShop.Lease,lock.managers.myShop.lease",
    "lock.managers.eu-billing.redis.pasword,lock.managers.eu-billing.redis.password"
  })
  void suggestsNearestNameForMisspelledProperty(String misspelledName, String expectedSuggestion) {
    assertThatThrownBy(() -> readConfig("lock.store", "memory", misspelledName, "5s"))
        .hasMessageContainingAll(misspelledName, "Did you mean " + expectedSuggestion + "?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\ufeff", "ï»¿"})
  void rejectsByteOrderMarkInPropertyName(String mark) {
    assertThatThrownBy(() -> readConfig("lock.store", "memory", mark + "lock.prefix", "shop:"))
        .hasMessageContainingAll("lock.prefix", "byte order mark");
  }

  @Test
  void ignoresApplicationProperties() {
    assertThat(
            readConfig(
                    "lock.store", "Memory ", "LOCK_FILE", "/run/app.lock", "lock.order-wait", "2s")
                .redis())
        .isNull();
  }

  @Test
  void ignoresKubernetesServiceLinks() {
    assertThat(
            readConfig(
                    "lock.store",
                    "memory",
                    "LOCK_STATE",
                    "on",
                    "LOCK_REDIS_SERVICE_HOST",
                    "10.0.0.1",
                    "LOCK_REDIS_SERVICE_PORT_REDIS",
                    "6379",
                    "LOCK_REDIS_PORT",
                    "tcp://10.0.0.1:6379",
                    "LOCK_REDIS_PORT_6379_TCP_ADDR",
                    "10.0.0.1")
                .redis())
        .isNull();
    assertThatThrownBy(() -> readConfig("lock.store", "memory", "LOCK_REDIS_PORT", "6379"))
        .hasMessageContaining("LOCK_REDIS_PORT");
  }

  @Test
  void manualListsEveryProperty() throws IOException {
    String page = Files.readString(Path.of("../docs/configuration.md"));

    assertThat(
            Pattern.compile("(?m)^\\| `lock\\.([^`]+)`")
                .matcher(page)
                .results()
                .map(row -> row.group(1)))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(ConfigKey.values()).map(ConfigKey::getSuffix).toList());
  }

  @Test
  void namedManagerDoesNotInheritFromDefault() {
    PropertySource source =
        PropertySource.of(
            Map.of(
                "lock.store",
                "memory",
                "lock.lease",
                "1s",
                "LOCK_MANAGERS_BILLING_REDIS_ADDRESS",
                "cache"));

    assertThat(ManagerConfig.readFrom(source, "billing").redis().restartGrace())
        .isEqualTo(ofSeconds(15));
    assertThatThrownBy(() -> ManagerConfig.readFrom(source, "biling"))
        .hasMessageContaining("lock.managers.biling.redis.address");
  }
}
