package dev.latchkey.internal.redis.transport;

/** The category of a connection error or an error reply. */
public enum ErrorCode {
  /** The manager has been closed. */
  CLOSED,
  /** The server is no longer the primary that the client routes to. */
  PRIMARY_CHANGED,
  TIMEOUT,
  /** {@code ASK} or {@code TRYAGAIN}. */
  SLOT_MIGRATING,
  MOVED,
  CROSS_SLOT,
  NO_SCRIPT,
  READ_ONLY,
  WRONG_TYPE,
  /** {@code WAIT} was unblocked or rejected because the primary has become a replica. */
  DEMOTED_DURING_WAIT,
  TLS_HANDSHAKE_FAILED,
  AUTHENTICATION_FAILED,
  PERMISSION_DENIED,
  UNKNOWN_DATABASE,
  UNKNOWN_SENTINEL_MASTER,
  UNKNOWN_COMMAND,
  /** The store metadata has a layout version that this release does not support. */
  UNSUPPORTED_LAYOUT,
  /** Any other error, such as a refused connection or {@code OOM}. */
  OTHER
}
