package dev.latchkey.bench.load;

/** The kind of lock that a caller requests. */
public enum LockKind {
  EXCLUSIVE,
  FAIR,
  READ,
  WRITE,
  /** One of {@link LockClient#PERMIT_COUNT} permits. */
  SEMAPHORE
}
