/**
 * {@link dev.latchkey.cdi.ProblemMapper}, the JAX-RS mappers for lock exceptions. May import only
 * JAX-RS and Jakarta Annotations.
 */
@NullMarked
package dev.latchkey.cdi;

import org.jspecify.annotations.NullMarked;
