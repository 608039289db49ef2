/**
 * Listing, revocation, health checks and messages between nodes. May import {@code redis.pipeline}
 * and its imports, and Gson.
 */
@NullMarked
package dev.latchkey.internal.redis.admin;

import org.jspecify.annotations.NullMarked;
