package dev.latchkey.it;

import dev.latchkey.LockMode;
import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.Optional;

/** A locked method for each lock type. */
@ApplicationScoped
public class LockTypeBean {
  @Locked(key = "{0}", mode = LockMode.SHARED)
  @Transactional
  public void runWithSharedLock(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", permits = 2)
  @Transactional
  public void runWithPermit(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", fair = true)
  @Transactional
  public void runWithFairLock(String key, Runnable work) {
    work.run();
  }

  @Locked(
      key = {"left:{0}", "right:{0}"},
      waitFor = "1h")
  @Locked(key = "left:{0}", mode = LockMode.SHARED)
  @Locked(key = "quorum:{0}", manager = "quorum", waitFor = "200ms")
  @Transactional
  public void runWithRepeatedLocks(String name, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", mode = LockMode.SHARED, maxHold = "400ms")
  @Transactional
  public void runWithExpiringSharedLock(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", permits = 2, fair = true, maxHold = "400ms")
  @Transactional
  public void runWithExpiringPermit(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}")
  @Locked(key = "{0}", manager = "quorum", maxHold = "400ms")
  @Transactional
  public void runWithExpiringQuorumLock(String key, Runnable work) {
    work.run();
  }

  @Locked(key = "{0}", holdAtLeast = "1m", onBusy = OnBusy.SKIP)
  @Transactional
  public Optional<String> submitForm(String key, Runnable work) {
    work.run();
    return Optional.of("ran");
  }
}
