package dev.latchkey.it.payara;

import dev.latchkey.Locked;
import jakarta.ejb.AsyncResult;
import jakarta.ejb.Asynchronous;
import jakarta.ejb.Stateless;
import java.util.concurrent.Future;

/** A locked EJB, whose container-managed transaction begins before the interceptors run. */
@Stateless
public class LockedEjb {
  @Locked(key = "{key}", waitFor = "30s")
  public void runLocked(String key, Runnable work) {
    work.run();
  }

  @Asynchronous
  @Locked(key = "{key}")
  public Future<String> runLockedAsync(String key, Runnable work) {
    work.run();
    return new AsyncResult<>("done");
  }

  @Locked(key = "{key}", lease = "400ms", renew = false)
  public void runWithShortLease(String key, Runnable work) {
    work.run();
  }
}
