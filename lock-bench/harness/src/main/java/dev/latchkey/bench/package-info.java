/** The command line of {@code scripts/bench}, and the definitions of its rows. */
@NullMarked
package dev.latchkey.bench;

import org.jspecify.annotations.NullMarked;
