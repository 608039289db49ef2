package dev.latchkey.redis;

import dev.latchkey.fixtures.RedisDeployment;
import dev.latchkey.fixtures.ReplicatedDeployment;
import org.junit.jupiter.api.AutoClose;

class MasterReplicaContractTest extends LockContractSuite.WithFairAndPermits {
  @AutoClose
  private static final RedisDeployment REDIS = new ReplicatedDeployment("master-replica", 1, false);

  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createRedisStore(REDIS);
  }
}
