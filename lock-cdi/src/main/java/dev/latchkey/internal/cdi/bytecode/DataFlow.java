package dev.latchkey.internal.cdi.bytecode;

import dev.latchkey.internal.cdi.bytecode.SourceRecorder.ParameterNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Context-insensitive use-definition chains over some entry points and the methods of the same
 * {@link ClassBytecode} that they reach. A source is the instruction that produces a value, or a
 * parameter of an entry point. Not modified after construction.
 */
public final class DataFlow {
  private final ClassBytecode bytecode;
  private final Map<AbstractInsnNode, List<SourceValue>> operands = new LinkedHashMap<>();
  private final Map<AbstractInsnNode, MethodBody> enclosingMethods = new HashMap<>();
  private final Map<MethodBody, SourceRecorder> recorders = new HashMap<>();
  private final Set<AbstractInsnNode> thisSources = new HashSet<>();
  private final Set<AbstractInsnNode> entryParameters = new HashSet<>();
  private final Set<AbstractInsnNode> resolvedCalls = new HashSet<>();

  /** The arguments that reach each parameter, and the values that each call returns. */
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> inflows = new HashMap<>();

  /**
   * @throws IllegalArgumentException if a class file cannot be read or is invalid
   */
  public DataFlow(ClassBytecode bytecode, Collection<MethodBody> entryPoints) {
    this.bytecode = bytecode;
    entryPoints.forEach(body -> entryParameters.addAll(visitMethod(body).getParameters()));
  }

  /** Returns the reachable instructions, except loads and stores of local variables. */
  public Set<AbstractInsnNode> getInstructions() {
    return operands.keySet();
  }

  public MethodBody getEnclosingMethod(AbstractInsnNode instruction) {
    return Objects.requireNonNull(enclosingMethods.get(instruction));
  }

  public boolean isThis(AbstractInsnNode source) {
    return thisSources.contains(source);
  }

  /** Returns whether the target of {@code call} is among the analyzed methods. */
  public boolean isResolved(AbstractInsnNode call) {
    return resolvedCalls.contains(call);
  }

  /** Returns the sources of one operand, or none if {@code operandIndex} is out of range. */
  public Set<AbstractInsnNode> findSources(AbstractInsnNode instruction, int operandIndex) {
    return findSources(instruction, operandIndex, operandIndex + 1);
  }

  public Set<AbstractInsnNode> findAllSources(AbstractInsnNode instruction) {
    return findSources(instruction, 0, Integer.MAX_VALUE);
  }

  /** Returns the instructions whose first operand, such as a receiver, may be {@code source}. */
  public List<AbstractInsnNode> findUses(AbstractInsnNode source) {
    return operands.keySet().stream().filter(use -> findSources(use, 0).contains(source)).toList();
  }

  /**
   * Returns the backward slice of {@code sources}: they and the instructions that compute them.
   *
   * @param isBoundary selects the sources that are left out, together with their own slices
   */
  public Set<AbstractInsnNode> findSlice(
      Set<AbstractInsnNode> sources, Predicate<AbstractInsnNode> isBoundary) {
    Set<AbstractInsnNode> slice = new LinkedHashSet<>();
    List<AbstractInsnNode> pending = new ArrayList<>(sources);
    while (!pending.isEmpty()) {
      AbstractInsnNode source = pending.removeLast();
      if (!isBoundary.test(source) && slice.add(source)) {
        pending.addAll(findAllSources(source));
        switch (source.getOpcode()) {
          // The contents of a new object come from its constructor, its mutators or array stores.
          case Opcodes.NEW, Opcodes.NEWARRAY, Opcodes.ANEWARRAY -> pending.addAll(findUses(source));
          default -> {}
        }
      }
    }
    return slice;
  }

  private Set<AbstractInsnNode> findSources(
      AbstractInsnNode instruction, int startIndex, int endIndex) {
    List<AbstractInsnNode> pending = new ArrayList<>();
    operands.getOrDefault(instruction, List.of()).stream()
        .limit(endIndex)
        .skip(startIndex)
        .forEach(operand -> pending.addAll(operand.insns));
    Set<AbstractInsnNode> visited = new HashSet<>();
    Set<AbstractInsnNode> sources = new LinkedHashSet<>();
    while (!pending.isEmpty()) {
      AbstractInsnNode source = pending.removeLast();
      if (visited.add(source)) {
        Set<AbstractInsnNode> inflow =
            isThis(source) ? Set.of() : inflows.getOrDefault(source, Set.of());
        pending.addAll(inflow);
        if (inflow.isEmpty() || entryParameters.contains(source)) {
          sources.add(source);
        }
      }
    }
    return sources;
  }

  private SourceRecorder visitMethod(MethodBody body) {
    SourceRecorder visited = recorders.get(body);
    if (visited != null) {
      return visited;
    }
    SourceRecorder recorder = new SourceRecorder();
    recorders.put(body, recorder);
    body.analyze(new Analyzer<>(recorder));
    operands.putAll(recorder.getOperands());
    if (!body.hasFlag(Opcodes.ACC_STATIC) && bytecode.isInHierarchy(body.owner())) {
      recorder.getParameters().stream().limit(1).forEach(thisSources::add);
    }
    recorder
        .getOperands()
        .forEach(
            (instruction, arguments) -> {
              enclosingMethods.put(instruction, body);
              Instructions.findCall(instruction)
                  .ifPresent(call -> visitCall(instruction, call, arguments));
            });
    return recorder;
  }

  private void visitCall(
      AbstractInsnNode instruction, MethodInsnNode call, List<SourceValue> arguments) {
    boolean isOwnReceiver =
        bytecode.isInHierarchy(call.owner)
            || findSources(instruction, 0).stream().anyMatch(this::isThis);
    MethodBody target =
        bytecode
            .resolveTarget(
                call.owner, call.name, call.desc, Instructions.isVirtual(call) && isOwnReceiver)
            .orElse(null);
    if (target == null) {
      return;
    }
    resolvedCalls.add(instruction);
    SourceRecorder callee = visitMethod(target);
    boolean isLambda = !(instruction instanceof MethodInsnNode);
    // A constructor reference captures no receiver.
    int offset = isLambda && target.isConstructor() ? 1 : 0;
    for (ParameterNode parameter : callee.getParameters()) {
      int index = parameter.getParameterIndex() - offset;
      if (index >= 0 && index < arguments.size()) {
        addInflow(parameter, arguments.get(index));
      }
    }
    callee
        .getOperands()
        .forEach(
            (exit, values) -> {
              if (!isLambda
                  && exit.getOpcode() >= Opcodes.IRETURN
                  && exit.getOpcode() <= Opcodes.ARETURN) {
                addInflow(instruction, values.getFirst());
              }
            });
  }

  private void addInflow(AbstractInsnNode destination, SourceValue value) {
    inflows.computeIfAbsent(destination, unused -> new LinkedHashSet<>()).addAll(value.insns);
  }
}
