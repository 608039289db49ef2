package dev.latchkey.it;

import dev.latchkey.Locked;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;

/** Runs a scenario's steps under each combination of annotations. */
@ApplicationScoped
public class AnnotatedRunner {
  @Locked(key = "{0}", waitFor = "30s")
  public void runLocked(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", lease = "400ms", renew = false)
  public void runWithShortLease(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", waitFor = "30s")
  @Transactional
  public void runLockedInTransaction(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", lease = "400ms", renew = false)
  @Transactional
  public void runWithShortLeaseInTransaction(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", waitFor = "30s")
  @Transactional(TxType.REQUIRES_NEW)
  public void runLockedInNewTransaction(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", lease = "400ms", renew = false)
  @Transactional(TxType.REQUIRES_NEW)
  public void runWithShortLeaseInNewTransaction(String key, Runnable work) {
    work.run();
  }

  @Transactional
  public void runInTransaction(Runnable work) {
    work.run();
  }

  @Transactional(TxType.REQUIRES_NEW)
  public void runInNewTransaction(Runnable work) {
    work.run();
  }

  @Transactional(TxType.NOT_SUPPORTED)
  public void runWithoutTransaction(Runnable work) {
    work.run();
  }
}
