package dev.latchkey;

/** Whether a lock can have several holders at once. */
public enum LockMode {
  /**
   * A write lock. It excludes every other caller, unless it is a semaphore with several permits.
   */
  EXCLUSIVE,
  /** A read lock. It excludes only exclusive callers. New readers queue behind a waiting writer. */
  SHARED
}
