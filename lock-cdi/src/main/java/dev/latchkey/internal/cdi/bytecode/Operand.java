package dev.latchkey.internal.cdi.bytecode;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Value;

/**
 * The data-flow facts about one local variable or stack entry.
 *
 * @param size the number of JVM slots
 * @param mayBeThis whether it is the bean instance on at least one control-flow path
 * @param mayContainThis whether it is a collection, stream or other container of the bean instance
 * @param path the entry point's argument that it equals on every control-flow path, or null
 * @param lambdas the {@code invokedynamic} instructions whose lambdas it may be or contain
 */
public record Operand(
    int size,
    boolean mayBeThis,
    boolean mayContainThis,
    @Nullable ArgumentPath path,
    Set<AbstractInsnNode> lambdas)
    implements Value {
  public static final Operand UNKNOWN = of(1, null);
  public static final Operand THIS = new Operand(1, true, false, null, Set.of());

  public static Operand of(int size, @Nullable ArgumentPath path) {
    return new Operand(size, false, false, path, Set.of());
  }

  @Override
  public int getSize() {
    return size;
  }

  Operand withSize(int newSize) {
    return new Operand(newSize, mayBeThis, mayContainThis, path, lambdas);
  }

  /** Returns the operand for a property or element of this one. */
  public Operand selectProperty(String step, int resultSize) {
    boolean isThisElement = mayContainThis && step.equals(ArgumentPath.ELEMENT);
    return new Operand(
        resultSize, isThisElement, false, path == null ? null : path.append(step), Set.of());
  }

  /** Returns the operand for a container that holds this one, or the elements of this one. */
  Operand toContainer() {
    return new Operand(1, false, mayBeThis || mayContainThis, null, lambdas);
  }

  /** Returns this operand with the path of {@code source}, extended by {@code step}. */
  Operand withPathFrom(Operand source, String step) {
    return new Operand(
        size, mayBeThis, mayContainThis, source.selectProperty(step, 1).path, lambdas);
  }

  Operand withoutElements() {
    return new Operand(size, false, false, null, lambdas);
  }

  /** Returns the operand as a callee receives it. */
  public Operand toArgument(boolean keepsPath) {
    return new Operand(1, mayBeThis, mayContainThis, keepsPath ? path : null, Set.of());
  }

  Operand mergeWith(Operand other) {
    Set<AbstractInsnNode> union = new HashSet<>(lambdas);
    union.addAll(other.lambdas);
    return new Operand(
        Math.min(size, other.size),
        mayBeThis || other.mayBeThis,
        mayContainThis || other.mayContainThis,
        Objects.equals(path, other.path) ? path : null,
        union);
  }
}
