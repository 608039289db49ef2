/**
 * The interceptors, producers, lifecycle and JTA integration. May import {@code cdi.validation},
 * {@code cdi.method}, {@code bootstrap} and their imports, MicroProfile Config, and ArC's
 * {@code @Unremovable}.
 */
@NullMarked
package dev.latchkey.internal.cdi;

import org.jspecify.annotations.NullMarked;
