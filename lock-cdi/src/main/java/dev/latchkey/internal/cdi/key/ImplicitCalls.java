package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Finds the values on which an instruction makes the JDK call {@code toString} or {@code hashCode}.
 */
final class ImplicitCalls {
  private static final Pattern TO_STRING =
      Pattern.compile(
          ".*\\.toString\\(\\).*|java/(lang/String\\.(valueOf\\(L|format)|util/Objects\\.toString"
              + "|lang/StringBu\\w+\\.(append|insert)\\(I?Ljava/lang/Object;|text/MessageFormat\\.format).*");

  private static final Pattern HASH_CODE =
      Pattern.compile(".*\\.hashCode\\(\\)I|java/util/Objects\\.hash.*");

  private ImplicitCalls() {}

  static List<AbstractInsnNode> findPrintedSources(DataFlow flow, AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode call
        && call.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory")) {
      return List.copyOf(flow.findAllSources(instruction));
    }
    return findSources(flow, instruction, "toString", TO_STRING);
  }

  static List<AbstractInsnNode> findHashedSources(DataFlow flow, AbstractInsnNode instruction) {
    return findSources(flow, instruction, "hashCode", HASH_CODE);
  }

  /** Returns the field reads of {@code instruction}. A record's generated method reads them all. */
  static List<FieldInsnNode> findFieldReads(AbstractInsnNode instruction) {
    if (isRecordMethod(instruction)) {
      return Arrays.stream(((InvokeDynamicInsnNode) instruction).bsmArgs)
          .filter(Handle.class::isInstance)
          .map(Handle.class::cast)
          .map(
              getter ->
                  new FieldInsnNode(
                      Opcodes.GETFIELD, getter.getOwner(), getter.getName(), getter.getDesc()))
          .toList();
    }
    return instruction.getOpcode() == Opcodes.GETFIELD
        ? List.of((FieldInsnNode) instruction)
        : List.of();
  }

  /** Replaces each newly created object array among {@code sources} with its elements. */
  static Set<AbstractInsnNode> expandVarargs(DataFlow flow, Set<AbstractInsnNode> sources) {
    Set<AbstractInsnNode> expanded = new LinkedHashSet<>();
    for (AbstractInsnNode source : sources) {
      // Kotlin copies a varargs array before it passes it.
      boolean isCopy = Instructions.formatCall(source).startsWith("java/util/Arrays.copyOf([L");
      for (AbstractInsnNode original : isCopy ? flow.findSources(source, 0) : Set.of(source)) {
        if (original.getOpcode() == Opcodes.ANEWARRAY) {
          flow.findUses(original).stream()
              .filter(use -> use.getOpcode() == Opcodes.AASTORE)
              .forEach(store -> expanded.addAll(flow.findSources(store, 2)));
        } else {
          expanded.add(original);
        }
      }
    }
    return expanded;
  }

  private static List<AbstractInsnNode> findSources(
      DataFlow flow, AbstractInsnNode instruction, String methodName, Pattern calls) {
    if (isRecordMethod(instruction)
        && ((InvokeDynamicInsnNode) instruction).name.equals(methodName)) {
      return List.copyOf(findFieldReads(instruction));
    }
    String signature = Instructions.formatCall(instruction);
    if (flow.isResolved(instruction) || !calls.matcher(signature).matches()) {
      return List.of();
    }
    // An existing array that is passed as the varargs parameter is spread, not printed or hashed.
    boolean isVarargs = signature.contains("[Ljava/lang/Object;)");
    Stream<AbstractInsnNode> sources =
        expandVarargs(flow, flow.findAllSources(instruction)).stream();
    return sources
        .filter(
            source ->
                !isVarargs || !Instructions.getResultType(source).getDescriptor().startsWith("[L"))
        .toList();
  }

  static boolean isRecordMethod(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode call
        && call.bsm.getOwner().equals("java/lang/runtime/ObjectMethods");
  }
}
