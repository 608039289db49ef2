package dev.latchkey.redis;

import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import org.junit.jupiter.api.AutoClose;

class SingleContractTest extends LockContractSuite.WithFairAndPermits {
  @AutoClose private static final RedisDeployment REDIS = new IndependentServersDeployment(1);

  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createRedisStore(REDIS);
  }
}
