package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** Finds out whether a field can change after initialization, from the bytecode of its nest. */
final class FieldWrites {
  private static final String COLLECTION_MUTATOR =
      "java/util/.*\\.(add|put|remove|clear|merge|replace|compute(?!IfAbsent)).*";

  private FieldWrites() {}

  /** Returns whether {@code field} is final, or private and assigned only by initializers. */
  static boolean isEffectivelyFinal(Field field) {
    if (Modifier.isFinal(field.getModifiers())) {
      return true;
    }
    return Modifier.isPrivate(field.getModifiers())
        && findNonInitializers(new ClassBytecode(field.getDeclaringClass()), field).stream()
            .flatMap(body -> Stream.of(body.node().instructions.toArray()))
            .noneMatch(instruction -> isWrite(instruction) && accessesField(instruction, field));
  }

  /** Returns a description of what makes the static {@code field} differ between calls or JVMs. */
  static Optional<String> findStaticDependency(Field field) {
    Optional<String> mutableField =
        Optional.of(
            "the mutable static field "
                + field.getDeclaringClass().getName()
                + "."
                + field.getName());
    if (field.isSynthetic() || KeyTypeRule.isJdkType(field.getDeclaringClass())) {
      return Optional.empty();
    } else if (!isEffectivelyFinal(field)) {
      return mutableField;
    } else if (!KeyTypeRule.isJdkType(field.getType())) {
      return Optional.empty();
    }
    ClassBytecode bytecode = new ClassBytecode(field.getDeclaringClass());
    if (isModifiedCollection(bytecode, field)) {
      return mutableField;
    }
    DataFlow flow =
        new DataFlow(
            bytecode,
            bytecode.getHierarchyMethods().stream()
                .filter(body -> isInitializer(body, field))
                .toList());
    return flow.getInstructions().stream()
        .filter(instruction -> isWrite(instruction) && accessesField(instruction, field))
        .flatMap(write -> flow.findSlice(flow.findSources(write, 0), source -> false).stream())
        .flatMap(source -> NondeterministicCalls.findDependency(flow, source).stream())
        .findFirst();
  }

  private static boolean isModifiedCollection(ClassBytecode bytecode, Field field) {
    if (!field.getType().getPackageName().startsWith("java.util")) {
      return false;
    }
    // A private method may be a helper of the static initializer, so it is no entry point.
    DataFlow flow =
        new DataFlow(
            bytecode,
            findNonInitializers(bytecode, field).stream()
                .filter(body -> !body.hasFlag(Opcodes.ACC_PRIVATE))
                .toList());
    return flow.getInstructions().stream()
        .filter(instruction -> Instructions.formatCall(instruction).matches(COLLECTION_MUTATOR))
        .flatMap(call -> flow.findSources(call, 0).stream())
        .anyMatch(receiver -> accessesField(receiver, field));
  }

  private static List<MethodBody> findNonInitializers(ClassBytecode bytecode, Field field) {
    return Arrays.stream(field.getDeclaringClass().getNestMembers())
        .flatMap(member -> bytecode.getMethods(Type.getInternalName(member)).stream())
        .filter(body -> !isInitializer(body, field))
        .toList();
  }

  private static boolean isInitializer(MethodBody body, Field field) {
    return body.owner().equals(Type.getInternalName(field.getDeclaringClass()))
        && body.node()
            .name
            .matches(
                Modifier.isStatic(field.getModifiers())
                    ? "<clinit>"
                    : "<init>|readObject|readExternal");
  }

  private static boolean isWrite(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.PUTFIELD
        || instruction.getOpcode() == Opcodes.PUTSTATIC;
  }

  private static boolean accessesField(AbstractInsnNode instruction, Field field) {
    return instruction instanceof FieldInsnNode access
        && access.name.equals(field.getName())
        && access.owner.equals(Type.getInternalName(field.getDeclaringClass()));
  }
}
