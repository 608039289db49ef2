package dev.latchkey.it;

import dev.latchkey.Locked;
import java.util.function.Supplier;

/** Has no scope: each runtime's application has a producer that enables interception on it. */
@Locked(key = "produced")
public class ProducedBean {
  public <T> T runLocked(Supplier<T> work) {
    return work.get();
  }
}
