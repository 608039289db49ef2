/**
 * A minimal WAR with one locked method. {@code scripts/payara} runs it. The sibling package {@code
 * it} has the integration tests.
 */
@NullMarked
package dev.latchkey.example;

import org.jspecify.annotations.NullMarked;
