/** The single-JVM store, for tests and dev mode. May import {@code store} and {@code util}. */
@NullMarked
package dev.latchkey.internal.store.memory;

import org.jspecify.annotations.NullMarked;
