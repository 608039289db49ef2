/**
 * Parses and validates the {@code lock.*} properties. May import {@code util} and {@code lock-api}.
 */
@NullMarked
package dev.latchkey.internal.config;

import org.jspecify.annotations.NullMarked;
