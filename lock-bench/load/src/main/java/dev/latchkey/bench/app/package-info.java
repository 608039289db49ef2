/** The beans that are measured inside Quarkus, Payara and Weld. */
@NullMarked
package dev.latchkey.bench.app;

import org.jspecify.annotations.NullMarked;
