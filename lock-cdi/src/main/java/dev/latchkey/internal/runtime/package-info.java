/**
 * Detects the runtime and adapts optional libraries; {@link
 * dev.latchkey.internal.runtime.RuntimeAdapter} is the entry point. A library's adapter is loaded
 * only if the library is present, and no class is a bean. May import {@code scope}, {@code util},
 * Jakarta and OpenTelemetry's context, and is the only package that imports ArC's container, Weld,
 * Vert.x, Mutiny or SLF4J.
 */
@NullMarked
package dev.latchkey.internal.runtime;

import org.jspecify.annotations.NullMarked;
