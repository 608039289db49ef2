package dev.latchkey.it.components;

import dev.latchkey.LockContext;
import jakarta.enterprise.inject.spi.CDI;

/** Prints whether a component's method holds its lock, for the test to read from the log. */
public final class LockProbe {
  private LockProbe() {}

  public static void reportLock(String key) {
    String state;
    try {
      state =
          CDI.current().select(LockContext.class).get().current().token(key) > 0
              ? "locked"
              : "unlocked";
    } catch (IllegalStateException | IllegalArgumentException e) {
      state = "unlocked";
    }
    System.out.println("probe " + key + ": " + state);
  }
}
