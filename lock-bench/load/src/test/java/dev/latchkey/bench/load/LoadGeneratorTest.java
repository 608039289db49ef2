package dev.latchkey.bench.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class LoadGeneratorTest {
  @Test
  void detectsClientLocalLockOnPrivateKeys() throws InterruptedException {
    Workload workload = Workload.of(1, KeyPattern.PRIVATE);
    assertViolationDetected(
        workload,
        new LocalSemaphoreClient(1),
        new LocalSemaphoreClient(1),
        "a second client acquired");
  }

  @Test
  void detectsClientLocalLockOnHotKey() throws InterruptedException {
    Workload workload = Workload.of(4, KeyPattern.HOT, LockKind.EXCLUSIVE, 1_000);
    assertViolationDetected(
        workload, new LocalSemaphoreClient(1), new LocalSemaphoreClient(1), "too many holders");
  }

  @Test
  void detectsSemaphoreWithOneExtraPermit() throws InterruptedException {
    Workload workload = Workload.of(10, KeyPattern.HOT, LockKind.SEMAPHORE, 5);
    LockClient client = new LocalSemaphoreClient(LockClient.PERMIT_COUNT + 1);
    assertViolationDetected(workload, client, client, "too many holders");
  }

  private static void assertViolationDetected(
      Workload workload, LockClient firstClient, LockClient secondClient, String expectedMessage)
      throws InterruptedException {
    LoadGenerator generator = new LoadGenerator(workload, firstClient, secondClient);
    generator.startCallers();
    assertThatThrownBy(() -> generator.runUnmeasured(60)).hasMessageContaining(expectedMessage);
  }

  /** Uses one in-memory semaphore for all keys, which other instances do not share. */
  private static final class LocalSemaphoreClient implements LockClient {
    private final Semaphore semaphore;

    LocalSemaphoreClient(int permitCount) {
      this.semaphore = new Semaphore(permitCount);
    }

    @Override
    public LockExecutor createExecutor(LockKind kind, List<String> keys) {
      return criticalSection -> {
        semaphore.acquire();
        try {
          criticalSection.run();
        } finally {
          semaphore.release();
        }
      };
    }

    @Override
    public boolean isFree(String key) {
      return semaphore.availablePermits() > 0;
    }
  }
}
