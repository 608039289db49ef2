/** Reflection on type hierarchies and generic types. It imports only the JDK. */
@NullMarked
package dev.latchkey.internal.cdi.type;

import org.jspecify.annotations.NullMarked;
