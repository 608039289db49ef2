package dev.latchkey.it.components;

import dev.latchkey.Locked;
import jakarta.enterprise.context.Dependent;

/** A bean whose only locked method cannot be overridden by the container's subclass. */
@Dependent
@Locked(key = "k")
public class FinalMethodBean {
  public final void runTask() {}
}
