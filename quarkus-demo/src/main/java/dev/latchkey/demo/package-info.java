/** A small shop. Start reading at {@link dev.latchkey.demo.FlashSale}. */
@NullMarked
package dev.latchkey.demo;

import org.jspecify.annotations.NullMarked;
