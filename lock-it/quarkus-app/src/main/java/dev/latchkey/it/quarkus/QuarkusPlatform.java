package dev.latchkey.it.quarkus;

import dev.latchkey.it.Platform;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.concurrent.Executor;
import javax.sql.DataSource;

@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
class QuarkusPlatform implements Platform {
  @Inject DataSource dataSource;
  @Inject TransactionSynchronizationRegistry synchronizationRegistry;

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
    return Thread.ofPlatform()::start;
  }

  @Override
  public boolean interceptsSelfCalls() {
    return true;
  }
}
