package dev.latchkey.internal.cdi.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/** The calls and writes of one method, for given argument operands. */
public record MethodSummary(List<CallSite> callSites, Set<ArgumentPath> modifiedPaths) {
  /**
   * Analyzes {@code body}, and records its field stores and return values in {@code aliases}.
   *
   * @throws IllegalArgumentException if the bytecode is invalid
   */
  public static MethodSummary of(MethodBody body, List<Operand> arguments, ThisAliases aliases) {
    OperandInterpreter interpreter = new OperandInterpreter(arguments, aliases);
    Frame<Operand>[] frames = body.analyze(new OperandAnalyzer(interpreter));
    List<CallSite> callSites = new ArrayList<>();
    for (int i = 0; i < frames.length; i++) {
      Frame<Operand> frame = frames[i];
      if (frame == null) {
        continue; // Unreachable code.
      }
      AbstractInsnNode instruction = body.node().instructions.get(i);
      switch (instruction.getOpcode()) {
        case Opcodes.PUTFIELD, Opcodes.PUTSTATIC -> {
          if (instruction.getPrevious().getOpcode() != Opcodes.ACONST_NULL) {
            aliases.recordStore((FieldInsnNode) instruction, peekTop(frame));
          }
        }
        case Opcodes.ARETURN -> aliases.recordReturn(body, peekTop(frame));
        default -> callSites.addAll(CallSite.findCallSites(instruction, frame, interpreter));
      }
    }
    return new MethodSummary(callSites, interpreter.getModifiedPaths());
  }

  private static Operand peekTop(Frame<Operand> frame) {
    return frame.getStack(frame.getStackSize() - 1);
  }
}
