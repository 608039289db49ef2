package dev.latchkey.it.full;

import static org.assertj.core.api.Assertions.assertThat;

import dev.latchkey.LockRequest;
import dev.latchkey.it.Scenarios;
import jakarta.enterprise.context.Dependent;
import java.time.LocalDate;
import java.util.Map;
import org.eclipse.microprofile.config.ConfigProvider;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** An application that uses Redisson itself. */
@Dependent
public class RedissonScenarios extends Scenarios {
  public void applicationRedissonUsesDefaultCodecAndShutsDownIndependently() {
    Config config = new Config();
    config
        .useSingleServer()
        .setAddress(
            ConfigProvider.getConfig().getValue("lock.redis.address", String.class).strip());
    RedissonClient applicationClient = Redisson.create(config);
    try {
      Map<String, LocalDate> birthdays = applicationClient.getMap("birthdays");
      locks.run(LockRequest.of("birthdays"), () -> birthdays.put("ann", LocalDate.of(1990, 5, 17)));
      assertThat(birthdays.remove("ann")).isEqualTo(LocalDate.of(1990, 5, 17));
    } finally {
      applicationClient.shutdown();
    }
    assertThat(isFree("birthdays")).isTrue();
  }
}
