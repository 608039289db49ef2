package dev.latchkey.internal.redis.protocol;

import dev.latchkey.internal.redis.transport.TransportException;

/** The outcome of one operation in an executed script call. */
public sealed interface OperationStatus {
  /** It has a result, which {@link ScriptOperation#complete} decodes. */
  record Completed() implements OperationStatus {}

  /** It was skipped, because it arrived after the batch's deadline. */
  record PastDeadline() implements OperationStatus {}

  /** It was refused, because of a recovery or the client's own request. */
  record InGrace() implements OperationStatus {}

  /** One of its commands failed. */
  record Failed(TransportException error) implements OperationStatus {}
}
