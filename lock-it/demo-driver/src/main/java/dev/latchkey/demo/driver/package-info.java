/**
 * The program behind {@code scripts/demo}: runs the shop on two nodes and verifies the results. It
 * accesses the shop only through HTTP and the process output.
 */
@NullMarked
package dev.latchkey.demo.driver;

import org.jspecify.annotations.NullMarked;
