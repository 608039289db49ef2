package dev.latchkey.internal.cdi;

import dev.latchkey.internal.scope.TransactionLocks;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;

/**
 * Checks the locks again after a transaction's other synchronizations, which may be slow.
 * Interposed ones run last, in order of registration, so this one registers during the commit.
 */
record PreCommitSynchronization(TransactionLocks locks) implements Synchronization {
  void registerIfActive(TransactionSynchronizationRegistry registry) {
    // Otherwise an earlier synchronization has already marked the transaction for rollback.
    if (registry.getTransactionStatus() == Status.STATUS_ACTIVE) {
      registry.registerInterposedSynchronization(this);
    }
  }

  @Override
  public void beforeCompletion() {
    locks.beforeCommit();
  }

  @Override
  public void afterCompletion(int status) {}
}
