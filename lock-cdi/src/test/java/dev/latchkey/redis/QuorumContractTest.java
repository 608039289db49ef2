package dev.latchkey.redis;

import dev.latchkey.fixtures.IndependentServersDeployment;
import dev.latchkey.fixtures.RedisDeployment;
import org.junit.jupiter.api.AutoClose;

class QuorumContractTest extends LockContractSuite {
  @AutoClose private static final RedisDeployment REDIS = new IndependentServersDeployment(3);

  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createRedisStore(REDIS);
  }
}
