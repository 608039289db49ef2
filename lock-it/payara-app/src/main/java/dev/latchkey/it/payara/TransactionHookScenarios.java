package dev.latchkey.it.payara;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.latchkey.LockLostException;
import dev.latchkey.it.AnnotatedRunner;
import dev.latchkey.it.Scenarios;
import jakarta.annotation.Resource;
import jakarta.ejb.EJB;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionManager;
import java.util.function.Consumer;

/** Transactions that begin without passing through an interceptor. */
@Dependent
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class TransactionHookScenarios extends Scenarios {
  @Inject AnnotatedRunner runner;

  @EJB DescriptorEjb descriptorEjb;

  @Resource(lookup = "java:appserver/TransactionManager")
  TransactionManager transactionManager;

  public void lossRollsBackTransactionOfTransactionManager() {
    assertCommitsOnlyWhileHeld("manager", this::runOnTransactionManager);
  }

  public void lossRollsBackTransactionOfDescriptorEjb() {
    assertCommitsOnlyWhileHeld("descriptor", descriptorEjb::runInTransaction);
  }

  public void lossInNewTransactionDoesNotRollBackResumedTransaction() {
    counters.resetValue("resumed");
    // The method throws, since Payara does not resume a transaction after a failed inner commit.
    Runnable failAfterLoss =
        () -> {
          awaitLoss();
          context.current().ensureHeld();
        };
    runner.runInTransaction(
        () -> {
          counters.incrementSlowly("resumed");
          assertThatThrownBy(
                  () -> runner.runWithShortLeaseInNewTransaction("resumed", failAfterLoss))
              .isInstanceOf(LockLostException.class);
        });
    assertThat(counters.readValue("resumed")).isEqualTo(1);
  }

  private void assertCommitsOnlyWhileHeld(String key, Consumer<Runnable> transactionRunner) {
    counters.resetValue(key);
    runner.runLocked(key, () -> transactionRunner.accept(() -> counters.incrementSlowly(key)));
    Runnable failingUpdate = () -> incrementAndAwaitLoss(key);

    assertThatThrownBy(
            () -> runner.runWithShortLease(key, () -> transactionRunner.accept(failingUpdate)))
        .isInstanceOf(LockLostException.class);
    assertThat(counters.readValue(key)).isEqualTo(1);
  }

  private void runOnTransactionManager(Runnable work) {
    try {
      transactionManager.begin();
      // Payara's begin() does not enlist the component's JDBC connections, which would auto-commit.
      transactionManager.resume(transactionManager.suspend());
      try {
        work.run();
      } finally {
        transactionManager.commit();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
