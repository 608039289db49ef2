/**
 * Quarkus-specific beans and scenarios. May import the portable scenarios, {@code lock-api},
 * Jakarta and Quarkus.
 */
@NullMarked
package dev.latchkey.it.quarkus;

import org.jspecify.annotations.NullMarked;
