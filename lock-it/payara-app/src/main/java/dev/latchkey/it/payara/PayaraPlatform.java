package dev.latchkey.it.payara;

import dev.latchkey.it.Platform;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.Executor;
import javax.sql.DataSource;

@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
class PayaraPlatform implements Platform {
  @Resource DataSource dataSource;
  @Resource TransactionSynchronizationRegistry synchronizationRegistry;
  @Resource ManagedExecutorService executor;

  @Override
  public DataSource getDataSource() {
    return dataSource;
  }

  @Override
  public TransactionSynchronizationRegistry getSynchronizationRegistry() {
    return synchronizationRegistry;
  }

  @Override
  public Executor getExecutor() {
    return executor;
  }

  @Override
  public boolean interceptsSelfCalls() {
    return false;
  }
}
