package dev.latchkey.redis;

class MemoryContractTest extends LockContractSuite.WithFairAndPermits {
  @Override
  ContractTestBase.Store createStore() {
    return ContractTestBase.createInMemoryStore();
  }
}
