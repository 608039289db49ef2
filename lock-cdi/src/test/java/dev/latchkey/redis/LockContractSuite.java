package dev.latchkey.redis;

import org.junit.jupiter.api.Nested;

/** The contract tests that every store passes. */
abstract class LockContractSuite {
  abstract ContractTestBase.Store createStore();

  @Nested
  class Exclusive extends ExclusiveContract {
    Exclusive() {
      super(createStore());
    }
  }

  @Nested
  class ReadWrite extends ReadWriteContract {
    ReadWrite() {
      super(createStore());
    }
  }

  @Nested
  class MultiKey extends MultiKeyContract {
    MultiKey() {
      super(createStore());
    }
  }

  @Nested
  class HoldAtLeastAsyncAndJavaLock extends HoldAtLeastAsyncAndJavaLockContract {
    HoldAtLeastAsyncAndJavaLock() {
      super(createStore());
    }
  }

  @Nested
  class Admin extends AdminContract {
    Admin() {
      super(createStore());
    }
  }

  /** Adds fair locks and semaphores, which a quorum does not support. */
  abstract static class WithFairAndPermits extends LockContractSuite {
    @Nested
    class FairAndPermits extends FairAndPermitsContract {
      FairAndPermits() {
        super(createStore());
      }
    }
  }
}
