package dev.latchkey.it;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.latchkey.LockHandle;
import dev.latchkey.LockLostException;
import dev.latchkey.LockRequest;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;

/** Locks and JTA transactions. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class TransactionScenarios extends Scenarios {
  @Inject AnnotatedRunner runner;

  @Inject UserTransaction transaction;

  public void slowCommitLosesNoUpdate() {
    counters.resetValue("own");
    runConcurrently(
        12, () -> runner.runLockedInTransaction("own", () -> counters.incrementSlowly("own")));
    assertThat(counters.readValue("own")).isEqualTo(12);
  }

  public void slowCommitOfCallerTransactionLosesNoUpdate() {
    counters.resetValue("callers");
    runConcurrently(
        12,
        () ->
            runner.runInTransaction(
                () ->
                    runner.runLockedInTransaction(
                        "callers", () -> counters.incrementSlowly("callers"))));
    assertThat(counters.readValue("callers")).isEqualTo(12);
  }

  public void releaseBeforeCommitLosesUpdates() {
    counters.resetValue("early");
    runConcurrently(
        12,
        () ->
            runner.runInTransaction(
                () -> {
                  try (LockHandle handle = locks.acquire(LockRequest.of("early").waitForever())) {
                    counters.incrementSlowly("early");
                  }
                  sleepMillis(200);
                }));
    assertThat(counters.readValue("early")).isLessThan(12);
  }

  public void secondCallInSameTransactionReenters() {
    List<Long> tokens = new ArrayList<>();
    runner.runInTransaction(
        () -> {
          runner.runLocked("twice", () -> tokens.add(context.current().token()));
          assertThat(isFree("twice")).isFalse();
          locks.run(LockRequest.of("twice"), handle -> tokens.add(handle.token()));
          assertThat(isFree("twice")).isFalse();
        });
    assertThat(tokens).hasSize(2).containsOnly(tokens.getFirst());
    assertThat(isFree("twice")).isTrue();
  }

  public void rollbackReleasesLock() throws Exception {
    transaction.begin();
    runner.runLocked("rolled-back", () -> {});
    transaction.setRollbackOnly();
    runner.runLocked("rolled-back", () -> {});
    runner.runLocked("rollback-only", () -> assertThat(isFree("rollback-only")).isFalse());
    transaction.rollback();
    assertThat(filterLockedKeys("rolled-back", "rollback-only")).isEmpty();
  }

  public void lockIsHeldAfterTransactionTimeout() throws Exception {
    transaction.setTransactionTimeout(1);
    transaction.begin();
    try {
      runner.runLocked(
          "slow",
          () -> {
            sleepMillis(2_500);
            assertThat(isFree("slow")).isFalse();
          });
    } finally {
      transaction.setTransactionTimeout(0);
      assertThatThrownBy(transaction::commit)
          .isInstanceOf(jakarta.transaction.RollbackException.class);
    }
    assertThat(isFree("slow")).isTrue();
  }

  public void lossRollsBackMethodTransaction() {
    counters.resetValue("lost");
    assertThatThrownBy(
            () ->
                runner.runWithShortLeaseInTransaction("lost", () -> incrementAndAwaitLoss("lost")))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("lost")).isZero();
  }

  public void lossRollsBackTransactionOfNestedCall() {
    counters.resetValue("deep");
    assertThatThrownBy(
            () ->
                runner.runWithShortLease(
                    "deep", () -> runner.runInTransaction(() -> incrementAndAwaitLoss("deep"))))
        .isInstanceOf(LockLostException.class);
    assertThatThrownBy(
            () ->
                runner.runWithShortLease(
                    "deep", () -> runner.runInNewTransaction(() -> incrementAndAwaitLoss("deep"))))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue("deep")).isZero();
  }

  public void lossAfterReturnRollsBackCallerTransaction() {
    counters.resetValue("after");
    List<LockHandle> handle = new ArrayList<>();
    Throwable thrown =
        catchThrowable(
            () ->
                runner.runInTransaction(
                    () -> {
                      runner.runWithShortLease("after", () -> handle.add(context.current()));
                      counters.incrementSlowly("after");
                      assertThat(handle.getFirst().whenLost()).succeedsWithin(ofSeconds(10));
                    }));
    assertThat(thrown).hasRootCauseInstanceOf(LockLostException.class);
    assertThat(counters.readValue("after")).isZero();
  }

  public void lossAfterCommitKeepsResult() {
    counters.resetValue("kept");
    AtomicBoolean lost = new AtomicBoolean();
    locks.run(
        LockRequest.of("warm"), () -> runner.runInTransaction(() -> counters.readValue("kept")));
    runner.runWithShortLeaseInTransaction(
        "kept",
        () -> {
          counters.incrementSlowly("kept");
          CompletableFuture<Void> loss = context.current().whenLost().toCompletableFuture();
          counters.registerSynchronization(
              () -> {}, () -> lost.set(loss.thenApply(unused -> true).join()));
        });
    assertThat(lost).isTrue();
    assertThat(counters.readValue("kept")).isEqualTo(1);
  }

  public void keyOfSuspendedTransactionFailsImmediately() {
    runner.runInTransaction(
        () -> {
          runner.runLocked("suspended", () -> {});
          assertThatThrownBy(
                  () -> runner.runInNewTransaction(() -> runner.runLocked("suspended", () -> {})))
              .hasStackTraceContaining("has suspended");
          assertThatThrownBy(() -> runner.runLockedInNewTransaction("suspended", () -> {}))
              .hasStackTraceContaining("has suspended");
        });
    assertThat(isFree("suspended")).isTrue();
  }

  public void newTransactionReentersLockOfEnclosingCall() {
    runner.runLockedInTransaction(
        "enclosed",
        () -> runner.runLockedInNewTransaction("enclosed", () -> context.current().ensureHeld()));
    assertThat(isFree("enclosed")).isTrue();
  }

  public void newTransactionReleasesAtItsOwnCommit() {
    runner.runInTransaction(
        () -> {
          runner.runLockedInNewTransaction("inner", () -> {});
          assertThat(isFree("inner")).isTrue();
        });
  }

  public void closeAndUnlockDoNotWaitForTheTransaction() {
    runner.runInTransaction(
        () -> {
          locks.acquire(LockRequest.of("closed")).close();
          Lock view = locks.asLock("unlocked");
          view.lock();
          try {
            assertThat(isFree("unlocked")).isFalse();
          } finally {
            view.unlock();
          }
          assertThat(filterLockedKeys("closed", "unlocked")).isEmpty();
        });
  }
}
