/**
 * Runs a caller's code under its locks: re-entry, transactions, and the {@code LockManager}
 * implementation. May import {@code engine}, {@code store} and {@code util}.
 */
@NullMarked
package dev.latchkey.internal.scope;

import org.jspecify.annotations.NullMarked;
