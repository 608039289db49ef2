/** Scheduling, serial execution and message formatting. Imports only the JDK. */
@NullMarked
package dev.latchkey.internal.util;

import org.jspecify.annotations.NullMarked;
