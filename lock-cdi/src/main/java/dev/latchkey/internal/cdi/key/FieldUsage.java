package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** How one method of a value class, with the class's methods that it calls, uses the fields. */
final class FieldUsage {
  /** The calls that map different values to one result. */
  private static final Pattern NORMALIZATION =
      Pattern.compile(
          "java/(lang/String\\.(\\w+IgnoreCase|to\\w+Case|trim|strip)|math/BigDecimal\\.(compareTo|stripTrailingZeros|setScale|\\w+Value)"
              + "|time/\\w+\\.(isEqual|toInstant|truncatedTo))\\(.*");

  private final ClassBytecode bytecode;
  private final DataFlow flow;
  private final Set<String> readFields;

  FieldUsage(ClassBytecode bytecode, String methodName, String descriptor) {
    this.bytecode = bytecode;
    this.flow =
        new DataFlow(bytecode, bytecode.resolveVirtual(methodName, descriptor).stream().toList());
    this.readFields =
        getFieldNames(
            flow.getInstructions().stream()
                .flatMap(instruction -> ImplicitCalls.findFieldReads(instruction).stream()));
  }

  DataFlow getFlow() {
    return flow;
  }

  Set<String> getReadFields() {
    return readFields;
  }

  Set<String> findNormalizedFields() {
    return getFieldNames(
        flow.getInstructions().stream()
            .filter(
                instruction ->
                    NORMALIZATION.matcher(Instructions.formatCall(instruction)).matches())
            .flatMap(call -> flow.findAllSources(call).stream()));
  }

  /** Returns the calls of code that is neither analyzed nor part of the JDK. */
  List<AbstractInsnNode> findLibraryCalls() {
    return flow.getInstructions().stream()
        .filter(instruction -> !flow.isResolved(instruction))
        .filter(
            instruction ->
                Instructions.findCall(instruction)
                    .filter(call -> !call.owner.matches("(java/|kotlin/jvm/internal/|\\[).*"))
                    .isPresent())
        .toList();
  }

  /** Returns whether a library receives {@code this}, and so may read any field by reflection. */
  boolean exposesThis() {
    return findLibraryCalls().stream()
        .flatMap(call -> flow.findAllSources(call).stream())
        .anyMatch(flow::isThis);
  }

  /** Returns the names of the class's own instance fields among {@code sources}. */
  Set<String> getFieldNames(Stream<? extends AbstractInsnNode> sources) {
    return sources
        .filter(source -> source.getOpcode() == Opcodes.GETFIELD)
        .map(FieldInsnNode.class::cast)
        .filter(read -> bytecode.isInHierarchy(read.owner))
        .map(read -> read.name)
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Applies {@link FieldWrites#findStaticDependency} if {@code instruction} reads a static field.
   */
  static Optional<String> findStaticDependency(Class<?> context, AbstractInsnNode instruction) {
    if (!(instruction instanceof FieldInsnNode read) || read.getOpcode() != Opcodes.GETSTATIC) {
      return Optional.empty();
    }
    return loadClass(context, read.owner).stream()
        .flatMap(owner -> TypeHierarchy.findNonJdkSupertypes(owner).stream())
        .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
        .filter(field -> field.getName().equals(read.name))
        .findFirst()
        .flatMap(FieldWrites::findStaticDependency);
  }

  /** Empty for a primitive type, and for an absent class, whose uses cannot be executed. */
  static Optional<Class<?>> loadClass(Class<?> context, String internalName) {
    try {
      return Optional.of(
          Class.forName(internalName.replace('/', '.'), false, context.getClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }
}
