package dev.latchkey.internal.engine;

/** How a call's wait for its keys ended. */
public enum AcquireStatus {
  GRANTED("granted"),
  BUSY("busy"),
  UNAVAILABLE("unavailable"),
  /** The caller was interrupted, or cancelled its stage. */
  CANCELLED("abandoned"),
  /** The key is held with a different number of permits. */
  PERMIT_MISMATCH("contradicted"),
  /** An unexpected exception, which has been logged. */
  INTERNAL_ERROR("error");

  private final String label;

  AcquireStatus(String label) {
    this.label = label;
  }

  /** Returns the value of the {@code lock.outcome} attribute in metrics and spans. */
  public String getLabel() {
    return label;
  }
}
