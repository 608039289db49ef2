/**
 * Payara-specific beans and scenarios. May import the portable scenarios, {@code lock-api} and
 * Jakarta EE.
 */
@NullMarked
package dev.latchkey.it.payara;

import org.jspecify.annotations.NullMarked;
