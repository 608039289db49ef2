/**
 * Connections, topology discovery, pub/sub and TLS. The only package that imports Redisson and
 * Netty; no public signature has one of their types. May also import {@code config}, {@code store}
 * and {@code util}, and Gson for the version check.
 */
@NullMarked
package dev.latchkey.internal.redis.transport;

import org.jspecify.annotations.NullMarked;
