package dev.latchkey.it;

import dev.latchkey.LockResource;
import jakarta.enterprise.util.AnnotationLiteral;

/** Selects a named manager at run time. */
final class LockResourceLiteral extends AnnotationLiteral<LockResource> implements LockResource {
  private static final long serialVersionUID = 1L;

  private final String name;

  LockResourceLiteral(String name) {
    this.name = name;
  }

  @Override
  public String value() {
    return name;
  }
}
