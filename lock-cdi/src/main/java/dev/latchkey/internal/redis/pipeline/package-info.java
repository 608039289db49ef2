/**
 * Routes operations to primaries, batches them, and decides which replies are valid. An operation
 * passes through {@code OperationRouter}, {@code OperationBatcher} and {@code Batch}; each primary
 * has one batcher and one {@code PrimarySession}. May import {@code redis.protocol}, {@code
 * redis.transport}, {@code config}, {@code store} and {@code util}.
 */
@NullMarked
package dev.latchkey.internal.redis.pipeline;

import org.jspecify.annotations.NullMarked;
