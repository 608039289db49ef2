/**
 * Builds an engine and its admin interface from a manager's configuration. May import {@code
 * config}, {@code engine}, {@code util}, and the {@code store} and {@code redis} packages.
 */
@NullMarked
package dev.latchkey.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
