/**
 * The application whose startup {@code scripts/startup} measures. May import only {@code lock-api}
 * and Jakarta.
 */
@NullMarked
package dev.latchkey.it.startup;

import org.jspecify.annotations.NullMarked;
