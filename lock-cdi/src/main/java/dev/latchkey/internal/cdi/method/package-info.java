/**
 * Compiles {@code @Locked} methods and invokes them under their locks. May import {@code cdi.key},
 * {@code cdi.result}, {@code cdi.type}, {@code runtime}, {@code scope}, {@code engine}, {@code
 * config}, {@code util} and Jakarta.
 */
@NullMarked
package dev.latchkey.internal.cdi.method;

import org.jspecify.annotations.NullMarked;
