package dev.latchkey.internal.cdi.bytecode;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** Tracks {@code this} into an array initializer or varargs array, which an interpreter cannot. */
final class OperandAnalyzer extends Analyzer<Operand> {
  OperandAnalyzer(OperandInterpreter interpreter) {
    super(interpreter);
  }

  @Override
  protected Frame<Operand> newFrame(int localCount, int stackSize) {
    return new OperandFrame(localCount, stackSize);
  }

  private static final class OperandFrame extends Frame<Operand> {
    OperandFrame(int localCount, int stackSize) {
      super(localCount, stackSize);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<Operand> interpreter)
        throws AnalyzerException {
      boolean storesThis =
          instruction.getOpcode() == Opcodes.AASTORE && getStack(getStackSize() - 1).mayBeThis();
      super.execute(instruction, interpreter);
      // The store has consumed a duplicate of the new array, whose original is now on top.
      if (storesThis && getStackSize() > 0) {
        push(pop().mergeWith(Operand.THIS.toContainer()));
      }
    }
  }
}
