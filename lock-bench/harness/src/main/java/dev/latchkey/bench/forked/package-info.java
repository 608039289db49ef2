/** The programs that run in forked JVMs: the benchmarks and their helper processes. */
@NullMarked
package dev.latchkey.bench.forked;

import org.jspecify.annotations.NullMarked;
