/** Aggregates measurements, evaluates targets, and renders Markdown tables and an SVG chart. */
@NullMarked
package dev.latchkey.bench.report;

import org.jspecify.annotations.NullMarked;
