package dev.latchkey.redis;

import static java.time.Duration.ofMinutes;

import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.SentinelDeployment;
import org.junit.jupiter.api.AutoClose;

class SentinelContractTest extends LockContractSuite.WithFairAndPermits {
  @AutoClose
  private static final RedisDeployment REDIS = new SentinelDeployment(1, false, ofMinutes(1));

  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createRedisStore(REDIS);
  }
}
