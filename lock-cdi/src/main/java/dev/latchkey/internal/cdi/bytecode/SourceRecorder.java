package dev.latchkey.internal.cdi.bytecode;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Records which instructions produce the operands of each reachable instruction of one method.
 * Copies, casts, boxing and null checks are transparent. Confined to one thread.
 */
final class SourceRecorder extends SourceInterpreter {
  /** A pseudo-instruction that produces a parameter. The receiver, if any, has index 0. */
  static final class ParameterNode extends InsnNode {
    private final int parameterIndex;
    private final Type parameterType;

    ParameterNode(int parameterIndex, Type parameterType) {
      super(Opcodes.NOP);
      this.parameterIndex = parameterIndex;
      this.parameterType = parameterType;
    }

    int getParameterIndex() {
      return parameterIndex;
    }

    Type getParameterType() {
      return parameterType;
    }
  }

  private final Map<AbstractInsnNode, List<SourceValue>> operands = new LinkedHashMap<>();
  private final List<ParameterNode> parameters = new ArrayList<>();

  SourceRecorder() {
    super(Opcodes.ASM9);
  }

  Map<AbstractInsnNode, List<SourceValue>> getOperands() {
    return operands;
  }

  List<ParameterNode> getParameters() {
    return parameters;
  }

  @Override
  public SourceValue newParameterValue(boolean isInstanceMethod, int slot, Type type) {
    parameters.add(new ParameterNode(parameters.size(), type));
    return new SourceValue(type.getSize(), parameters.getLast());
  }

  @Override
  public SourceValue newOperation(AbstractInsnNode instruction) {
    operands.put(instruction, List.of());
    return super.newOperation(instruction);
  }

  @Override
  public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
    return value;
  }

  @Override
  public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
    operands.put(instruction, List.of(value));
    return instruction.getOpcode() == Opcodes.CHECKCAST
        ? value
        : super.unaryOperation(instruction, value);
  }

  @Override
  public SourceValue binaryOperation(
      AbstractInsnNode instruction, SourceValue first, SourceValue second) {
    operands.put(instruction, List.of(first, second));
    return super.binaryOperation(instruction, first, second);
  }

  @Override
  public SourceValue ternaryOperation(
      AbstractInsnNode arrayStore, SourceValue array, SourceValue index, SourceValue value) {
    operands.put(arrayStore, List.of(array, index, value));
    return super.ternaryOperation(arrayStore, array, index, value);
  }

  @Override
  public SourceValue naryOperation(
      AbstractInsnNode instruction, List<? extends SourceValue> values) {
    operands.put(instruction, List.copyOf(values));
    SourceValue result = super.naryOperation(instruction, values);
    return instruction instanceof MethodInsnNode call && LibraryCalls.returnsFirstOperand(call)
        ? new SourceValue(result.size, values.getFirst().insns)
        : result;
  }
}
