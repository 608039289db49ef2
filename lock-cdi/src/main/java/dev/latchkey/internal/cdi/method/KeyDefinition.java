package dev.latchkey.internal.cdi.method;

import dev.latchkey.internal.engine.LockEngine;

/**
 * One key template of a locked method, with its configuration properties expanded.
 *
 * @param engine identifies the lock manager
 */
public record KeyDefinition(LockEngine engine, String template, boolean shared, int permits) {
  /** Returns whether a holder under this definition may re-enter a key under {@code required}. */
  public boolean allowsReentry(KeyDefinition required) {
    return engine.equals(required.engine)
        && permits == required.permits
        && (!shared || required.shared);
  }
}
