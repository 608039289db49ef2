package dev.latchkey.internal.cdi;

import static java.util.Objects.requireNonNull;

import dev.latchkey.internal.runtime.JndiLookup;
import dev.latchkey.internal.scope.TransactionAdapter;
import dev.latchkey.internal.scope.TransactionLocks;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.DeploymentException;
import jakarta.inject.Inject;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.UserTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Connects the scopes to JTA. On a runtime without JTA, no transaction is ever active. */
@Dependent
public class JtaTransactionAdapter implements TransactionAdapter {
  /** Null only on a runtime without JTA. */
  private final @Nullable TransactionSynchronizationRegistry registry;

  /**
   * @throws DeploymentException if the runtime has JTA but no registry
   */
  @Inject
  JtaTransactionAdapter(
      Instance<TransactionSynchronizationRegistry> registryBean,
      Instance<TransactionManager> transactionManagerBean,
      Instance<UserTransaction> userTransactionBean) {
    // Quarkus provides the registry only as a bean, and Payara only in JNDI.
    this.registry =
        registryBean.isResolvable()
            ? registryBean.get()
            : JndiLookup.findResource(
                "TransactionSynchronizationRegistry", TransactionSynchronizationRegistry.class);
    // The API's classes do not imply an implementation: ArC itself depends on them.
    if (registry == null
        && (!transactionManagerBean.isUnsatisfied()
            || !userTransactionBean.isUnsatisfied()
            || JndiLookup.findResource("UserTransaction", Object.class) != null)) {
      throw LifecycleObserver.createStartupException(
          List.of(
              "The runtime has JTA, but no TransactionSynchronizationRegistry was found, so a lock"
                  + " could be released before its transaction commits. Provide exactly one CDI"
                  + " bean of that type with the @Default qualifier, or bind it in JNDI as"
                  + " java:comp/TransactionSynchronizationRegistry."));
    }
  }

  @Override
  public boolean isTransactionActive() {
    int status = registry == null ? Status.STATUS_NO_TRANSACTION : registry.getTransactionStatus();
    return status == Status.STATUS_ACTIVE || status == Status.STATUS_MARKED_ROLLBACK;
  }

  @Override
  public @Nullable TransactionLocks getEnlistedLocks() {
    return isTransactionActive()
        ? (TransactionLocks) requireNonNull(registry).getResource(this)
        : null;
  }

  @Override
  public boolean enlistLocks(TransactionLocks locks) {
    TransactionSynchronizationRegistry registry = requireNonNull(this.registry);
    try {
      registry.registerInterposedSynchronization(
          new Synchronization() {
            @Override
            public void beforeCompletion() {
              locks.beforeCommit();
              new PreCommitSynchronization(locks).registerIfActive(registry);
            }

            @Override
            public void afterCompletion(int status) {
              locks.afterCompletion(status == Status.STATUS_COMMITTED);
            }
          });
      registry.putResource(this, locks);
      return true;
    } catch (IllegalStateException e) {
      if (registry.getTransactionStatus() == Status.STATUS_ACTIVE) {
        throw e;
      }
      return false;
    }
  }
}
