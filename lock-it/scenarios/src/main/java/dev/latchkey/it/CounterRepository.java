package dev.latchkey.it;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Database counters, updated by a read-modify-write that only a lock makes safe. */
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // The container injects the fields.
public class CounterRepository {
  @Inject Platform platform;

  /** Sets a counter to zero. */
  @Transactional(TxType.REQUIRES_NEW)
  public void resetValue(String name) {
    executeSql("CREATE TABLE IF NOT EXISTS counter (name VARCHAR(99) PRIMARY KEY, amount INT)");
    executeSql("MERGE INTO counter KEY (name) VALUES (?, 0)", name);
  }

  /** Returns a counter as the caller's transaction sees it. */
  public int readValue(String name) {
    return executeSql("SELECT amount FROM counter WHERE name = ?", name);
  }

  /** Increments a counter and delays the commit, so that an early release loses an update. */
  public void incrementSlowly(String name) {
    executeSql("UPDATE counter SET amount = ? WHERE name = ?", readValue(name) + 1, name);
    registerSynchronization(() -> Scenarios.sleepMillis(15), () -> {});
  }

  /** Registers callbacks for before and after the completion of the current transaction. */
  public void registerSynchronization(Runnable beforeCompletion, Runnable afterCompletion) {
    platform
        .getSynchronizationRegistry()
        .registerInterposedSynchronization(
            new Synchronization() {
              @Override
              public void beforeCompletion() {
                beforeCompletion.run();
              }

              @Override
              public void afterCompletion(int status) {
                afterCompletion.run();
              }
            });
  }

  /** Runs {@code work} in a programmatic transaction. */
  public static void runInUserTransaction(UserTransaction transaction, Runnable work) {
    try {
      transaction.begin();
      try {
        work.run();
      } finally {
        transaction.commit();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private int executeSql(String sql, Object... parameters) {
    try (Connection connection = platform.getDataSource().getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      statement.execute();
      try (ResultSet rows = statement.getResultSet()) {
        return rows != null && rows.next() ? rows.getInt(1) : 0;
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
