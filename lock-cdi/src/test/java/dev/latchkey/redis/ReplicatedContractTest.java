package dev.latchkey.redis;

import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.ReplicatedDeployment;
import org.junit.jupiter.api.AutoClose;

class ReplicatedContractTest extends LockContractSuite.Whole {
  @AutoClose
  private static final RedisDeployment REDIS = new ReplicatedDeployment("replicated", 2, false);

  @Override
  ContractTestBase.Store store() {
    return ContractTestBase.on(REDIS);
  }
}
