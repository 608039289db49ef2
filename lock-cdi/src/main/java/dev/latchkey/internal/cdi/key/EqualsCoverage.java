package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** Decides which fields are the same in all equal instances of a class. Confined to one thread. */
final class EqualsCoverage {
  private final Class<?> type;
  private final ClassBytecode bytecode;
  private final FieldUsage equalsUsage;
  private @Nullable DataFlow classFlow;

  EqualsCoverage(Class<?> type, ClassBytecode bytecode) {
    this.type = type;
    this.bytecode = bytecode;
    this.equalsUsage = new FieldUsage(bytecode, "equals", "(Ljava/lang/Object;)Z");
  }

  boolean isCompared(String fieldName) {
    return equalsUsage.exposesThis() || equalsUsage.getReadFields().contains(fieldName);
  }

  /** Returns whether {@code equals} ignores differences in the field that a caller can create. */
  boolean isComparedLoosely(String fieldName) {
    return equalsUsage.findNormalizedFields().contains(fieldName)
        && findStoredSources(fieldName).stream().anyMatch(Instructions::isParameter);
  }

  /** Returns whether {@code field} is a constant, or is computed from compared fields alone. */
  boolean isDerived(Field field) {
    Class<?> fieldType = field.getType();
    // The contents of any other object may change without a write to the field.
    boolean isImmutable =
        fieldType.isPrimitive()
            || fieldType.isEnum()
            || fieldType.isRecord()
            || KeyTypeRule.isScalar(fieldType);
    return isImmutable
        && (field.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL)) != 0
        && isDerived(field.getName(), Set.of());
  }

  private boolean isDerived(String fieldName, Set<String> dependentFields) {
    DataFlow flow = getClassFlow();
    Set<AbstractInsnNode> comparedSources = new HashSet<>();
    equalsUsage.getReadFields().forEach(name -> comparedSources.addAll(findStoredSources(name)));
    Set<AbstractInsnNode> sources = findStoredSources(fieldName);
    // The choice among several constants is an input that data flow does not show.
    if (dependentFields.contains(fieldName)
        || sources.stream().filter(EqualsCoverage::isConstant).count() > 1) {
      return false;
    }
    Set<String> visitedFields = new HashSet<>(dependentFields);
    visitedFields.add(fieldName);
    for (AbstractInsnNode source : flow.findSlice(sources, comparedSources::contains)) {
      if ((Instructions.isParameter(source) && !flow.isThis(source))
          || NondeterministicCalls.findDependency(flow, source).isPresent()
          || FieldUsage.findStaticDependency(type, source).isPresent()
          || (source instanceof FieldInsnNode read
              && read.getOpcode() == Opcodes.GETFIELD
              && bytecode.isInHierarchy(read.owner)
              && !isCompared(read.name)
              && !isDerived(read.name, visitedFields))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isConstant(AbstractInsnNode source) {
    return (source.getOpcode() > Opcodes.ACONST_NULL && source.getOpcode() <= Opcodes.LDC)
        || source.getOpcode() == Opcodes.GETSTATIC;
  }

  private Set<AbstractInsnNode> findStoredSources(String fieldName) {
    DataFlow flow = getClassFlow();
    return flow.getInstructions().stream()
        .filter(
            instruction ->
                instruction instanceof FieldInsnNode write
                    && write.getOpcode() == Opcodes.PUTFIELD
                    && write.name.equals(fieldName)
                    && bytecode.isInHierarchy(write.owner))
        .flatMap(write -> flow.findSources(write, 1).stream())
        .collect(Collectors.toSet());
  }

  /** Lazy, since most classes print only fields that they compare. */
  private DataFlow getClassFlow() {
    if (classFlow == null) {
      List<MethodBody> entryPoints =
          bytecode.getHierarchyMethods().stream().filter(this::isEntryPoint).toList();
      classFlow = new DataFlow(bytecode, entryPoints);
    }
    return classFlow;
  }

  /** A private constructor may be called by a builder. A superclass's gets its arguments here. */
  private boolean isEntryPoint(MethodBody body) {
    return body.isConstructor()
        ? body.owner().equals(Type.getInternalName(type))
        : !body.hasFlag(Opcodes.ACC_PRIVATE);
  }
}
