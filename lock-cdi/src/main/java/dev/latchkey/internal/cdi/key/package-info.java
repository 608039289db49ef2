/**
 * Compiles key templates, and decides which types may be part of a key. Of the CDI packages it may
 * import only {@code bytecode} and {@code type}.
 */
@NullMarked
package dev.latchkey.internal.cdi.key;

import org.jspecify.annotations.NullMarked;
