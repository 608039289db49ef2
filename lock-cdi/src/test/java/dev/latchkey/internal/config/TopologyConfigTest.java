package dev.latchkey.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopologyConfigTest {
  /** Reads semicolon-separated {@code name=value} pairs, whose names omit {@code lock.}. */
  private static RedisConfig readRedisConfig(String assignments) {
    Map<String, String> properties = new HashMap<>();
    Arrays.stream(assignments.split("; "))
        .map(assignment -> assignment.split("=", 2))
        .forEach(parts -> properties.put("lock." + parts[0], parts[1]));
    return ManagerConfig.readFrom(PropertySource.of(properties), "").redis();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"master-replica", "Master-Replica ", "MASTER_REPLICA", "'master-replica'"})
  void normalizesMode(String mode) {
    assertThat(readRedisConfig("redis.address=a,b; redis.mode=" + mode).mode())
        .isEqualTo(RedisMode.MASTER_REPLICA);
  }

  @Test
  void replicaCountDefaultsToAuto() {
    assertThat(readRedisConfig("redis.address=a").replicas()).isEmpty();
    assertThat(readRedisConfig("redis.address=a; redis.replicas=Auto").replicas()).isEmpty();
    assertThat(readRedisConfig("redis.address=a; redis.replicas=2").replicas()).hasValue(2);
  }

  @Test
  void toStringOmitsSecrets() {
    assertThat(
            readRedisConfig(
                    "redis.address=redis://u:hunter2@a; redis.mode=Sentinel;"
                        + " redis.sentinel-master=m; redis.sentinel-password=hunter3")
                .toString())
        .doesNotContain("hunter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "redis.address=a; redis.mode=sentinel | lock.redis.sentinel-master is not set",
        "redis.address=a; redis.sentinel-master=m | lock.redis.mode is single",
        "redis.address=a/1; redis.mode=cluster | only database 0",
        "redis.address=redis://a,rediss://b; redis.mode=cluster | differ in scheme",
        "redis.address=a; redis.replicas=-1 | lock.redis.replicas must be auto or an integer from 0"
            + " to 999, but is -1.",
        "redis.address=a; redis.tls.ca=pom.xml | would not be encrypted",
        "redis.address=rediss://a; redis.tls.ca=missing.pem | tls.ca must be a readable file",
        "redis.address=rediss://a; redis.tls.ca=missing.pem | missing.pem\".",
        "redis.address=rediss://a; redis.tls.ca=-----BEGIN | not its content",
        "redis.address=rediss://a; redis.tls.certificate=pom.xml | lock.redis.tls.certificate"
            + " requires lock.redis.tls.key, which is not set.",
        "redis.address=rediss://a; redis.tls.key=pom.xml | lock.redis.tls.key requires"
            + " lock.redis.tls.certificate, which is not set.",
        "redis.address=a; prefix=lock{ | lock.prefix is \"lock{\", but its first brace",
        "redis.address=a; lease=5ms | lock.lease must be at least 10ms, but is 5ms.",
        "redis.address=a; redis.timeout=2h | lock.redis.timeout must be at most 1h, but is 2h.",
        "redis.address=a; redis.restart-grace=1ms | must be 0 or at least 10ms, but is 1ms.",
        "redis.address=a; health.enabled=no way | one of [true, false], but is \"no way\".",
        "redis.address=a/1; redis.database=2 | lock.redis.database is 2, which differs"
      })
  void errorNamesPropertyAndValue(String assignments, String expectedMessage) {
    assertThatThrownBy(() -> readRedisConfig(assignments)).hasMessageContaining(expectedMessage);
  }
}
