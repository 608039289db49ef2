/**
 * Combines the store's state with the nodes' replies, for the admin resource. May import {@code
 * store} and {@code util}.
 */
@NullMarked
package dev.latchkey.internal.admin;

import org.jspecify.annotations.NullMarked;
