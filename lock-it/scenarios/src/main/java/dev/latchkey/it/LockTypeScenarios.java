package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockBusyException;
import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.LockResource;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Every lock type through the annotation, in transactions. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class LockTypeScenarios extends Scenarios {
  @Inject LockTypeBean lockTypeBean;
  @Inject AnnotatedRunner runner;

  @Inject UserTransaction transaction;

  @Inject
  @LockResource("quorum")
  LockManager quorumManager;

  public void sharedLockAdmitsReadersAndIsHeldUntilCommit() {
    runner.runInTransaction(
        () -> {
          lockTypeBean.runWithSharedLock("page", () -> {});
          assertThat(isFree("page")).isFalse();
          otherNode.acquire(createNoWaitRequest("page").shared()).close();
        });
    assertThat(isFree("page")).isTrue();
  }

  public void permitIsHeldUntilCommit() {
    try (LockHandle otherHandle = otherNode.acquire(createNoWaitRequest("pool").permits(2))) {
      runner.runInTransaction(
          () -> {
            lockTypeBean.runWithPermit("pool", () -> {});
            assertThat(otherNode.tryAcquire(createNoWaitRequest("pool").permits(2))).isEmpty();
          });
      otherNode.acquire(createNoWaitRequest("pool").permits(2)).close();
    }
  }

  public void fairLockLosesNoUpdate() {
    counters.resetValue("fair");
    runConcurrently(
        8, () -> lockTypeBean.runWithFairLock("fair", () -> counters.incrementSlowly("fair")));
    assertThat(counters.readValue("fair")).isEqualTo(8);
  }

  public void repeatedAnnotationsAcquireKeysOfAllManagers() {
    lockTypeBean.runWithRepeatedLocks(
        "1",
        () -> {
          assertThat(filterLockedKeys("left:1", "right:1", "quorum:1"))
              .containsExactly("left:1", "right:1");
          assertThat(otherNode.tryAcquire(createNoWaitRequest("left:1").shared())).isEmpty();
          assertThat(
                  CompletableFuture.supplyAsync(
                          () -> quorumManager.tryAcquire(createNoWaitRequest("quorum:1")),
                          platform.getExecutor())
                      .join())
              .isEmpty();
          assertThat(context.current().token("quorum:1")).isPositive();
        });
    assertThat(filterLockedKeys("left:1", "right:1")).isEmpty();
  }

  public void repeatedAnnotationsAcquireNoKeyAfterShortestTimeout() {
    try (LockHandle otherHandle = quorumManager.acquire(LockRequest.of("quorum:2"))) {
      assertThatThrownBy(() -> lockTypeBean.runWithRepeatedLocks("2", () -> {}))
          .isInstanceOf(LockBusyException.class);
      assertThat(filterLockedKeys("left:2", "right:2")).isEmpty();
    }
  }

  public void lossOfAnyLockTypeRollsBack() {
    counters.resetValue("lock-types");
    Runnable work = () -> incrementAndAwaitLoss("lock-types");
    assertThatThrownBy(() -> lockTypeBean.runWithExpiringSharedLock("lock-types", work))
        .isInstanceOf(LockLostException.class);
    assertThatThrownBy(() -> lockTypeBean.runWithExpiringPermit("lock-types", work))
        .isInstanceOf(LockLostException.class);
    assertThatThrownBy(() -> lockTypeBean.runWithExpiringQuorumLock("lock-types", work))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("lock-types")).isZero();
  }

  public void duplicateSubmitIsSkippedButRetryAfterFailureRuns() throws Exception {
    String key = "form:" + UUID.randomUUID();
    assertThatThrownBy(
            () ->
                lockTypeBean.submitForm(
                    key,
                    () -> {
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    transaction.begin();
    assertThat(lockTypeBean.submitForm(key, () -> {})).contains("ran");
    transaction.rollback();

    assertThat(lockTypeBean.submitForm(key, () -> {})).contains("ran");
    assertThat(lockTypeBean.submitForm(key, () -> {})).isEmpty();
    assertThat(isFree(key)).isFalse();
  }

  private static LockRequest createNoWaitRequest(String key) {
    return LockRequest.of(key).waitFor(Duration.ZERO);
  }
}
