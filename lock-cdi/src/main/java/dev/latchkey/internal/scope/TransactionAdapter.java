package dev.latchkey.internal.scope;

import org.jspecify.annotations.Nullable;

/** Connects the scopes to a transaction manager. Each method concerns the calling thread. */
public interface TransactionAdapter {
  /** For code outside a container. */
  TransactionAdapter NONE =
      new TransactionAdapter() {
        @Override
        public boolean isTransactionActive() {
          return false;
        }

        @Override
        public @Nullable TransactionLocks getEnlistedLocks() {
          return null;
        }

        @Override
        public boolean enlistLocks(TransactionLocks locks) {
          return false;
        }
      };

  /** Returns whether a transaction is open, even one that is marked for rollback. */
  boolean isTransactionActive();

  /** Returns the argument of {@link #enlistLocks} for the current transaction, or null. */
  @Nullable TransactionLocks getEnlistedLocks();

  /**
   * Registers {@code locks} for the callbacks before the commit and after the transaction's end.
   *
   * @return false if the transaction can no longer commit
   */
  boolean enlistLocks(TransactionLocks locks);
}
