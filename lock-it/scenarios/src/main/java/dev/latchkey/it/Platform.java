package dev.latchkey.it;

import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.Executor;
import javax.sql.DataSource;

/** Resources that each runtime provides differently. */
public interface Platform {
  /** Returns a data source that enlists in JTA transactions. */
  DataSource getDataSource();

  /** Returns the JTA registry. */
  TransactionSynchronizationRegistry getSynchronizationRegistry();

  /** Returns an executor whose threads can call beans. */
  Executor getExecutor();

  /** Tells whether a bean's call on {@code this} goes through interceptors. */
  boolean interceptsSelfCalls();
}
