/**
 * {@link dev.latchkey.redis.RedisLockManager}, the entry point outside a container. May import
 * {@code bootstrap}, {@code scope}, {@code engine}, {@code config}, {@code runtime} and {@code
 * util}.
 */
@NullMarked
package dev.latchkey.redis;

import org.jspecify.annotations.NullMarked;
