/**
 * The extensions, interceptors and servlet listeners that only Payara and Weld need. May import
 * {@code cdi} and its imports.
 */
@NullMarked
package dev.latchkey.internal.cdi.payara;

import org.jspecify.annotations.NullMarked;
