package org.acme;

import dev.latchkey.LockContext;
import dev.latchkey.LockManager;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.enterprise.inject.spi.CDI;

/**
 * Prints the token of one locked call. It injects nothing, so Quarkus sees no use of Latchkey's beans.
 */
@QuarkusMain
public class Main implements QuarkusApplication {
  @Override
  @Locked(key = "job:{arguments}")
  public int run(String... arguments) {
    long token = CDI.current().select(LockContext.class).get().current().token("job:nightly");
    LockManager locks = CDI.current().select(LockManager.class).get();
    locks.run(LockRequest.of("output"), () -> System.out.println("token " + token));
    return 0;
  }
}
