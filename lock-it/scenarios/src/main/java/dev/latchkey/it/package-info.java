/**
 * Scenarios that run inside a container, on an HTTP request. May import {@code lock-api}, Jakarta,
 * MicroProfile and AssertJ, but no internal or runtime-specific class.
 */
@NullMarked
package dev.latchkey.it;

import org.jspecify.annotations.NullMarked;
