/** Measures Latchkey and Redisson's {@code RLock} during restarts and failovers of Redis. */
@NullMarked
package dev.latchkey.bench.availability;

import org.jspecify.annotations.NullMarked;
