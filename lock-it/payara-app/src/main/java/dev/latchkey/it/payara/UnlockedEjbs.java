package dev.latchkey.it.payara;

import jakarta.ejb.Singleton;
import jakarta.ejb.Stateful;
import jakarta.ejb.Stateless;
import java.io.Serializable;

/** EJBs with container-managed transactions and no {@code @Locked}. */
public final class UnlockedEjbs {
  private UnlockedEjbs() {}

  public abstract static class WorkRunner {
    public void runInTransaction(Runnable work) {
      work.run();
    }
  }

  @Stateless
  public static class StatelessEjb extends WorkRunner {}

  @Singleton
  public static class SingletonEjb extends WorkRunner {}

  @Stateful
  public static class StatefulEjb implements Serializable {
    private static final long serialVersionUID = 1L;

    public void runInTransaction(Runnable work) {
      work.run();
    }
  }
}
