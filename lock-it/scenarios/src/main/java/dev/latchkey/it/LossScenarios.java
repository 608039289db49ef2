package dev.latchkey.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.time.Duration;

/** The effect of a lock loss on transactions begun under the lock, and on the call's result. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class LossScenarios extends Scenarios {
  @Inject AnnotatedRunner runner;

  @Inject UserTransaction transaction;

  public void lossRollsBackUserTransaction() {
    counters.resetValue("user-transaction");
    Runnable work =
        () ->
            CounterRepository.runInUserTransaction(
                transaction, () -> incrementAndAwaitLoss("user-transaction"));
    LockRequest shortLeaseRequest =
        LockRequest.of("user-transaction").lease(Duration.ofMillis(400)).renew(false);

    assertThatThrownBy(() -> runner.runWithShortLease("user-transaction", work))
        .isInstanceOf(LockLostException.class);
    assertThatThrownBy(() -> locks.run(shortLeaseRequest, work::run))
        .isInstanceOf(LockLostException.class);
    assertThatThrownBy(
            () ->
                runner.runWithShortLease(
                    "user-transaction", () -> runner.runWithoutTransaction(work)))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("user-transaction")).isZero();
  }

  public void userTransactionCommitsWhileLockIsHeld() {
    counters.resetValue("held");
    Runnable work =
        () ->
            CounterRepository.runInUserTransaction(
                transaction, () -> counters.incrementSlowly("held"));

    runner.runLocked("held", work);
    work.run();

    assertThat(counters.readValue("held")).isEqualTo(2);
    assertThat(isFree("held")).isTrue();
  }

  public void lossAfterInnerCommitKeepsResult() {
    counters.resetValue("inner-commit");
    runner.runWithShortLease(
        "inner-commit",
        () -> {
          runner.runLockedInTransaction("stock", () -> counters.incrementSlowly("inner-commit"));
          awaitLoss();
        });
    assertThat(counters.readValue("inner-commit")).isEqualTo(1);
  }

  public void caughtRollbackAfterInnerCommitFailsCall() {
    counters.resetValue("partial-commit");
    assertThatThrownBy(
            () ->
                runner.runWithShortLease(
                    "partial-commit",
                    () -> {
                      runner.runInTransaction(() -> counters.incrementSlowly("partial-commit"));
                      assertThat(
                              catchThrowable(
                                  () ->
                                      runner.runInTransaction(
                                          () -> incrementAndAwaitLoss("partial-commit"))))
                          .hasRootCauseInstanceOf(LockLostException.class);
                    }))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("partial-commit")).isEqualTo(1);
  }

  public void innerCommitDoesNotSuppressLossInCallerTransaction() throws Exception {
    transaction.begin();
    try {
      assertThatThrownBy(
              () ->
                  runner.runWithShortLease(
                      "pending",
                      () -> {
                        runner.runInNewTransaction(() -> {});
                        awaitLoss();
                      }))
          .isInstanceOf(LockLostException.class);
    } finally {
      transaction.rollback();
    }
  }

  public void lossDuringLaterSynchronizationRollsBack() {
    counters.resetValue("flush");
    assertThatThrownBy(
            () ->
                runner.runWithShortLeaseInTransaction(
                    "flush",
                    () -> {
                      counters.incrementSlowly("flush");
                      counters.registerSynchronization(this::awaitLoss, () -> {});
                    }))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("flush")).isZero();
  }
}
