package dev.latchkey.it.payara;

import dev.latchkey.Locked;
import dev.latchkey.it.CounterRepository;
import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;

/** An EJB with bean-managed transactions. */
@Stateless
@TransactionManagement(TransactionManagementType.BEAN)
@SuppressWarnings("NullAway.Init") // The container injects the field.
public class BeanManagedEjb {
  @Resource SessionContext session;

  public void runInTransaction(Runnable work) {
    CounterRepository.runInUserTransaction(session.getUserTransaction(), work);
  }

  @Locked(key = "{key}", lease = "400ms", renew = false)
  public void runWithShortLease(String key, Runnable work) {
    CounterRepository.runInUserTransaction(session.getUserTransaction(), work);
  }
}
