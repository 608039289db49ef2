/**
 * Finds, at deployment, invalid annotations and calls that would bypass their lock. May import
 * {@code cdi.method} and its imports, and {@code cdi.bytecode}, but neither {@code cdi} nor {@code
 * cdi.payara}.
 */
@NullMarked
package dev.latchkey.internal.cdi.validation;

import org.jspecify.annotations.NullMarked;
