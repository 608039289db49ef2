package dev.latchkey.internal.cdi.bytecode;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Value;

/**
 * The bytecode of a method or constructor.
 *
 * @param owner the internal name of the declaring class
 * @param method null for a constructor, and for any member of a class outside the analyzed
 *     hierarchy
 */
public record MethodBody(String owner, MethodNode node, @Nullable Method method) {
  public boolean hasFlag(int accessFlags) {
    return (node.access & accessFlags) != 0;
  }

  public boolean isConstructor() {
    return node.name.equals("<init>");
  }

  public boolean isSynthetic() {
    return hasFlag(Opcodes.ACC_SYNTHETIC);
  }

  /** Returns whether the method only reads or writes one field, or only tests a type. */
  public boolean isAccessor() {
    int accessCount = 0;
    for (AbstractInsnNode instruction : node.instructions) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof FieldInsnNode || opcode == Opcodes.INSTANCEOF) {
        accessCount++;
      } else if ((opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE)
          // Kotlin's accessors call its intrinsics for null checks.
          || Instructions.findCall(instruction)
              .filter(call -> !call.owner.equals("kotlin/jvm/internal/Intrinsics"))
              .isPresent()) {
        return false;
      }
    }
    return accessCount == 1;
  }

  /**
   * @throws IllegalArgumentException if the bytecode is invalid
   */
  <V extends Value> Frame<V>[] analyze(Analyzer<V> analyzer) {
    try {
      return analyzer.analyze(owner, node);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(
          "Cannot analyze " + formatName() + " for @Locked: " + e + ".", e);
    }
  }

  public String formatName() {
    return formatName(owner, node.name);
  }

  public static String formatName(String internalName, String methodName) {
    String className = internalName.replace('/', '.');
    return methodName.equals("<init>")
        ? "the constructor of " + className
        : className + "." + methodName;
  }
}
