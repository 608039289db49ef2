/**
 * Parses class files and computes data flow with ASM. It does not refer to lock annotations, and
 * may import only {@code type}.
 */
@NullMarked
package dev.latchkey.internal.cdi.bytecode;

import org.jspecify.annotations.NullMarked;
