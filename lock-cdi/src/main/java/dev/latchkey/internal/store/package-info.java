/**
 * The interfaces between the engine and a lock store, and their value types. May import {@code
 * util}.
 */
@NullMarked
package dev.latchkey.internal.store;

import org.jspecify.annotations.NullMarked;
