/** Starts the servers and JVMs that a row needs, and takes measurements from them. */
@NullMarked
package dev.latchkey.bench.environment;

import org.jspecify.annotations.NullMarked;
