package dev.latchkey.internal.cdi.bytecode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;

/**
 * Propagates {@link Operand}s through one method, as the transfer functions of ASM's analyzer.
 * Confined to one thread.
 */
final class OperandInterpreter extends Interpreter<Operand> {
  /** Supplies result sizes, which depend on the instruction alone. */
  private static final BasicInterpreter TYPES = new BasicInterpreter();

  private static final BasicValue ANY = BasicValue.UNINITIALIZED_VALUE;

  private final Set<AbstractInsnNode> escapingLambdas = new HashSet<>();
  private final Set<ArgumentPath> modifiedPaths = new HashSet<>();
  private final Map<AbstractInsnNode, List<Operand>> lambdaArguments = new HashMap<>();
  private final List<Operand> arguments;
  private final ThisAliases aliases;
  private final List<Integer> parameterSlots = new ArrayList<>();

  /**
   * @param arguments the receiver, if any, and the arguments; missing trailing ones are unknown
   */
  OperandInterpreter(List<Operand> arguments, ThisAliases aliases) {
    super(Opcodes.ASM9);
    this.arguments = arguments;
    this.aliases = aliases;
  }

  /** Returns whether {@code lambda} may run after the method has returned. */
  boolean isEscaping(AbstractInsnNode lambda) {
    return escapingLambdas.contains(lambda);
  }

  /** Returns the arguments' properties and collections that the method writes to. */
  Set<ArgumentPath> getModifiedPaths() {
    return modifiedPaths;
  }

  /** Returns the leading arguments that the method applies {@code lambda} to, if it is known. */
  List<Operand> getLambdaArguments(AbstractInsnNode lambda) {
    return lambdaArguments.getOrDefault(lambda, List.of());
  }

  @Override
  public @Nullable Operand newValue(@Nullable Type type) {
    return Type.VOID_TYPE.equals(type) ? null : Operand.of(type == null ? 1 : type.getSize(), null);
  }

  @Override
  public Operand newParameterValue(boolean isInstanceMethod, int slot, Type type) {
    parameterSlots.add(slot);
    int index = parameterSlots.indexOf(slot);
    return getOrUnknown(arguments, index).withSize(type.getSize());
  }

  @Override
  public Operand newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    return instruction instanceof FieldInsnNode field && aliases.holdsThis(field)
        ? Operand.THIS
        : Operand.of(getSize(TYPES.newOperation(instruction)), null);
  }

  @Override
  public Operand copyOperation(AbstractInsnNode instruction, Operand value) {
    return value;
  }

  @Override
  public Operand unaryOperation(AbstractInsnNode instruction, Operand value)
      throws AnalyzerException {
    int size = getSize(TYPES.unaryOperation(instruction, ANY));
    if (instruction.getOpcode() == Opcodes.CHECKCAST || instruction.getOpcode() == Opcodes.I2L) {
      return value.withSize(size);
    }
    escapingLambdas.addAll(value.lambdas());
    if (instruction instanceof FieldInsnNode field) {
      return aliases.holdsThis(field) ? Operand.THIS : value.selectProperty(field.name, size);
    }
    return Operand.of(size, null);
  }

  @Override
  public Operand binaryOperation(AbstractInsnNode instruction, Operand first, Operand second)
      throws AnalyzerException {
    escapingLambdas.addAll(second.lambdas());
    if (instruction instanceof FieldInsnNode field) {
      recordWrite(first.selectProperty(field.name, 1));
    }
    int size = getSize(TYPES.binaryOperation(instruction, ANY, ANY));
    int opcode = instruction.getOpcode();
    return opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD
        ? first.selectProperty(ArgumentPath.ELEMENT, size)
        : Operand.of(size, null);
  }

  @Override
  public Operand ternaryOperation(
      AbstractInsnNode arrayStore, Operand array, Operand index, Operand value) {
    escapingLambdas.addAll(value.lambdas());
    recordWrite(array);
    return Operand.UNKNOWN;
  }

  @Override
  public Operand naryOperation(AbstractInsnNode instruction, List<? extends Operand> values)
      throws AnalyzerException {
    int size = getSize(TYPES.naryOperation(instruction, List.of()));
    if (instruction instanceof MethodInsnNode call && !values.isEmpty()) {
      return addContainerPath(call, values, interpretCall(call, values, size));
    }
    values.forEach(value -> escapingLambdas.addAll(value.lambdas()));
    return instruction instanceof InvokeDynamicInsnNode
        ? new Operand(size, false, false, null, Set.of(instruction))
        : Operand.of(size, null);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Operand value, Operand expected) {
    escapingLambdas.addAll(value.lambdas());
  }

  @Override
  public Operand merge(Operand first, Operand second) {
    return first.equals(second) ? first : first.mergeWith(second);
  }

  private Operand interpretCall(MethodInsnNode call, List<? extends Operand> values, int size) {
    Operand first = values.getFirst();
    List<Operand> operands = List.copyOf(values);
    List<Operand> callArguments = operands.subList(1, operands.size());
    if (LibraryCalls.invokesReceiver(call)) {
      recordApplication(first, callArguments);
    } else if (ContainerCalls.passesElement(call)) {
      List<Operand> element = List.of(first.selectProperty(ArgumentPath.ELEMENT, 1));
      callArguments.forEach(function -> recordApplication(function, element));
    } else {
      (call.getOpcode() == Opcodes.INVOKESTATIC ? operands : callArguments)
          .forEach(function -> recordApplication(function, List.of()));
    }
    if (LibraryCalls.buildsPipeline(call)) {
      Operand pipeline = operands.stream().reduce(Operand.UNKNOWN, Operand::mergeWith);
      return ContainerCalls.wrapsOperands(call)
          ? pipeline.toContainer()
          : pipeline
              .withoutElements()
              .mergeWith(ContainerCalls.keepsElements(call) ? first : Operand.UNKNOWN);
    }
    for (int i = 0; i < values.size(); i++) {
      if (!LibraryCalls.invokesSynchronously(call, i)) {
        escapingLambdas.addAll(values.get(i).lambdas());
      }
    }
    if (LibraryCalls.insertsElement(call)) {
      recordWrite(first);
    } else if (call.name.matches("set.+")) {
      recordWrite(first.selectProperty(call.name.substring("set".length()), 1));
    }
    if (ContainerCalls.wrapsOperands(call)) {
      return operands.stream().reduce(Operand.UNKNOWN, Operand::mergeWith).toContainer();
    } else if (first.mayContainThis() && ContainerCalls.keepsElements(call)) {
      return first.toContainer();
    } else if (first.mayContainThis() && ContainerCalls.returnsElement(call)) {
      return Operand.THIS;
    } else if (LibraryCalls.returnsFirstOperand(call) || LibraryCalls.returnsKeyText(call)) {
      return first.withSize(size);
    } else if (LibraryCalls.readsElement(call)) {
      return first.selectProperty(ArgumentPath.ELEMENT, size);
    } else if (first.mayBeThis() && aliases.returnsThis(call)) {
      return Operand.THIS;
    } else if (call.desc.startsWith("()")) {
      return first.selectProperty(call.name.replaceFirst("^(get|is)(?=\\p{Lu})", ""), size);
    }
    return Operand.of(size, null);
  }

  /** Relates a {@code result} that is a container to the argument that supplies its elements. */
  private static Operand addContainerPath(
      MethodInsnNode call, List<? extends Operand> values, Operand result) {
    if (ContainerCalls.keepsElements(call)) {
      return result.withPathFrom(values.getFirst(), ArgumentPath.SUBSET);
    }
    // The result of Arrays.asList is modifiable.
    if (ContainerCalls.wrapsOperands(call) && values.size() == 1 && !call.name.equals("asList")) {
      return result.withPathFrom(
          values.getFirst(),
          call.desc.startsWith("([") ? ArgumentPath.SUBSET : ArgumentPath.SINGLETON);
    }
    return result;
  }

  private static Operand getOrUnknown(List<Operand> operands, int index) {
    return index < operands.size() ? operands.get(index) : Operand.UNKNOWN;
  }

  private void recordApplication(Operand function, List<Operand> appliedArguments) {
    for (AbstractInsnNode lambda : function.lambdas()) {
      lambdaArguments.merge(
          lambda,
          appliedArguments,
          (known, added) ->
              IntStream.range(0, Math.max(known.size(), added.size()))
                  .mapToObj(
                      index -> getOrUnknown(known, index).mergeWith(getOrUnknown(added, index)))
                  .toList());
    }
  }

  private void recordWrite(Operand target) {
    if (target.path() != null) {
      modifiedPaths.add(target.path());
    }
  }

  private static int getSize(@Nullable BasicValue result) {
    return result == null ? 1 : result.getSize();
  }
}
