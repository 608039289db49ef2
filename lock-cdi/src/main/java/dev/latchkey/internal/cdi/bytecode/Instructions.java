package dev.latchkey.internal.cdi.bytecode;

import dev.latchkey.internal.cdi.bytecode.SourceRecorder.ParameterNode;
import java.util.Optional;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Queries on single instructions. */
public final class Instructions {
  private Instructions() {}

  /** Returns the call that {@code instruction} makes, or that the lambda it creates will make. */
  public static Optional<MethodInsnNode> findCall(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode lambda
        && lambda.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      Handle target = (Handle) lambda.bsmArgs[1];
      int opcode =
          switch (target.getTag()) {
            case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
            case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
            default -> Opcodes.INVOKESPECIAL;
          };
      return Optional.of(
          new MethodInsnNode(opcode, target.getOwner(), target.getName(), target.getDesc()));
    }
    return instruction instanceof MethodInsnNode call ? Optional.of(call) : Optional.empty();
  }

  /** Returns {@code owner.name(descriptor)} for a call, and the empty string otherwise. */
  public static String formatCall(AbstractInsnNode instruction) {
    return findCall(instruction).map(call -> call.owner + "." + call.name + call.desc).orElse("");
  }

  /** Returns the internal name of the class that a {@code new} or constructor reference creates. */
  public static Optional<String> findInstantiatedClass(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode) {
      return findCall(instruction)
          .filter(call -> call.name.equals("<init>"))
          .map(call -> call.owner);
    }
    return instruction.getOpcode() == Opcodes.NEW
        ? Optional.of(((TypeInsnNode) instruction).desc)
        : Optional.empty();
  }

  public static boolean isParameter(AbstractInsnNode source) {
    return source instanceof ParameterNode;
  }

  public static boolean isVirtual(MethodInsnNode call) {
    return call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
  }

  /** Returns the static type of the value that {@code source} produces, or else {@code Object}. */
  public static Type getResultType(AbstractInsnNode source) {
    return switch (source) {
      case ParameterNode parameter -> parameter.getParameterType();
      case FieldInsnNode field -> Type.getType(field.desc);
      case MethodInsnNode call -> Type.getReturnType(call.desc);
      case InvokeDynamicInsnNode call -> Type.getReturnType(call.desc);
      case LdcInsnNode constant when constant.cst instanceof Type -> Type.getType(Class.class);
      case LdcInsnNode constant -> Type.getType(constant.cst.getClass());
      case TypeInsnNode creation when source.getOpcode() == Opcodes.NEW ->
          Type.getObjectType(creation.desc);
      default -> Type.getType(Object.class);
    };
  }
}
