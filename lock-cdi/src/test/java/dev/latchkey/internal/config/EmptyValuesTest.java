package dev.latchkey.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmptyValuesTest {
  private static final Set<ConfigKey> WITHOUT_DEFAULT =
      Set.of(
          ConfigKey.USERNAME,
          ConfigKey.PASSWORD,
          ConfigKey.SENTINEL_MASTER,
          ConfigKey.SENTINEL_USERNAME,
          ConfigKey.SENTINEL_PASSWORD,
          ConfigKey.TLS_CA,
          ConfigKey.TLS_CERTIFICATE,
          ConfigKey.TLS_KEY,
          ConfigKey.TLS_KEY_PASSWORD,
          ConfigKey.ADMIN_ROLE,
          ConfigKey.ADMIN_TOKEN);

  private static Map<String, ManagerConfig> loadConfigsWith(String name, String value) {
    return ConfigLoader.loadManagerConfigs(
        PropertySource.of(
            Map.of(
                "LOCK_REDIS_ADDRESS", "a", "lock.managers.myShop.redis.address", "b", name, value)),
        /* devOrTestMode= */ false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "\"\"", "''", "\u00a0"})
  void emptyPrefixAppliesToOneManager(String value) {
    Map<String, ManagerConfig> managers = loadConfigsWith("lock.prefix", value);

    assertThat(managers.get("").redis().keyPrefix()).isEmpty();
    assertThat(managers.get("myShop").redis().keyPrefix()).isEqualTo("lock:");
  }

  @ParameterizedTest
  @CsvSource({
    "LOCK_PREFIX,''",
    "lock.managers.myShop.prefix,myShop",
    "LOCK_MANAGERS_MYSHOP_PREFIX,myShop",
    "LOCK_MANAGERS_MY_SHOP_PREFIX,myShop"
  })
  void readsEmptyPrefixUnderEveryAlias(String name, String manager) {
    assertThat(loadConfigsWith(name, "").get(manager).redis().keyPrefix()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lock.prefx", "Lock.Prefix", "\ufefflock.prefix"})
  void rejectsMisspelledEmptyPrefix(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> loadConfigsWith(name, ""));
  }

  @Test
  void ignoresUnrelatedEmptyVariable() {
    assertThat(loadConfigsWith("LOCK_REDIS_URL", "")).containsOnlyKeys("", "myShop");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"PREFIX", "ADDRESS"})
  void emptyValueNeverSelectsDefault(ConfigKey key) {
    String name = "lock." + key.getSuffix();
    for (String value : new String[] {"", " ", "\"\""}) {
      if (!WITHOUT_DEFAULT.contains(key)) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> loadConfigsWith(name, value))
            .withMessageStartingWith(name + " is empty.");
      } else if (value.isBlank()) {
        assertThat(loadConfigsWith(name, value)).isEqualTo(loadConfigsWith("unrelated", ""));
      }
    }
  }
}
