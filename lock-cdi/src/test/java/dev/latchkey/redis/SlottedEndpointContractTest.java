package dev.latchkey.redis;

import static java.time.Duration.ofMinutes;

import dev.latchkey.fixtures.ClusterDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import org.junit.jupiter.api.AutoClose;

class SlottedEndpointContractTest extends LockContractSuite.WithFairAndPermits {
  @AutoClose
  private static final RedisDeployment REDIS = new ClusterDeployment(1, false, false, ofMinutes(1));

  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createRedisStore(REDIS);
  }
}
