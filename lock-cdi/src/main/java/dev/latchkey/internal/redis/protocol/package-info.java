/**
 * The key layout, and the encoding of commands and decoding of replies. Does no I/O. {@code
 * main.lua} documents the script's protocol. A malformed reply causes an unchecked exception. May
 * import {@code redis.transport}, {@code store} and {@code util}.
 */
@NullMarked
package dev.latchkey.internal.redis.protocol;

import org.jspecify.annotations.NullMarked;
