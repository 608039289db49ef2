/**
 * Scenarios that need optional Quarkus extensions. May import the portable scenarios, {@code
 * lock-api}, those extensions and Redisson.
 */
@NullMarked
package dev.latchkey.it.full;

import org.jspecify.annotations.NullMarked;
