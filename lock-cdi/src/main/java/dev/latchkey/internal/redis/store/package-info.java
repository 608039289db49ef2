/**
 * The lock store on one Redis deployment, or on a quorum of independent servers. May import {@code
 * redis.pipeline} and its imports.
 */
@NullMarked
package dev.latchkey.internal.redis.store;

import org.jspecify.annotations.NullMarked;
