/**
 * Classifies the result and parameter types whose work can continue after a method returns. May
 * import {@code cdi.type}.
 */
@NullMarked
package dev.latchkey.internal.cdi.result;

import org.jspecify.annotations.NullMarked;
