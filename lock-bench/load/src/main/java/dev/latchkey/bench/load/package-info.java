/** Generates load on any lock library, measures it, and verifies mutual exclusion. */
@NullMarked
package dev.latchkey.bench.load;

import org.jspecify.annotations.NullMarked;
