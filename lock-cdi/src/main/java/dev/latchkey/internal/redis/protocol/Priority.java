package dev.latchkey.internal.redis.protocol;

/** The order in which pending operations are sent when Redis is saturated, highest first. */
public enum Priority {
  RELEASE,
  RENEWAL,
  /** A waiter that the queue has admitted, and that every later waiter is blocked by. */
  WOKEN_WAITER,
  NEW_REQUEST,
  /** Waiters' polls and an operator's reads. */
  BACKGROUND
}
