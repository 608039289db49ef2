package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Checks in the bytecode that {@code toString()} is a function of what {@code equals} compares. It
 * follows calls into the class's supertypes and nest. An instance is confined to one thread.
 */
final class ToStringAnalyzer {
  /** Not a {@code ClassValue}, whose entries would retain this library's class loader. */
  private static final Map<Class<?>, ToStringSummary> SUMMARIES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Class<?> type;
  private final ClassBytecode bytecode;
  private final Set<String> readFields = new HashSet<>();
  private final Set<String> printedFields = new HashSet<>();
  private final Set<String> hashedFields = new HashSet<>();
  private final List<String> dependencies = new ArrayList<>();

  private ToStringAnalyzer(Class<?> type) {
    this.type = type;
    this.bytecode = new ClassBytecode(type);
  }

  static ToStringSummary getSummary(Class<?> type) {
    ToStringSummary summary = SUMMARIES.get(type);
    if (summary == null) {
      // Outside the map's monitor, since the analysis loads classes and reads files.
      try {
        summary = new ToStringAnalyzer(type).analyzeClass();
      } catch (IllegalArgumentException e) {
        throw new KeyTypeException(
            "is a "
                + type.getName()
                + ", whose toString() cannot be analyzed. "
                + e.getMessage()
                + " Alternatively, use one of its properties in the placeholder");
      }
      SUMMARIES.put(type, summary);
    }
    return summary;
  }

  private ToStringSummary analyzeClass() {
    FieldUsage usage = new FieldUsage(bytecode, "toString", "()Ljava/lang/String;");
    if (inspectMethod(usage)) {
      inspectMethod(new FieldUsage(bytecode, "hashCode", "()I"));
    }
    if (!dependencies.isEmpty()) {
      return createViolation(dependencies.getFirst());
    }
    // Equal enum constants are one instance, so all their fields agree.
    boolean isEnum = Enum.class.isAssignableFrom(type);
    EqualsCoverage coverage = new EqualsCoverage(type, bytecode);
    Set<String> inputFields = new HashSet<>();
    boolean readsAllFields = usage.exposesThis();
    boolean readsDerivedField = false;
    List<Field> fields = ValueClass.findInstanceFields(type);
    for (Field field : fields) {
      String name = field.getName();
      if (ValueClass.isInstrumentation(field)
          || !(readFields.contains(name) || (readsAllFields && !ValueClass.isCacheField(field)))) {
        continue;
      }
      if (isEnum || coverage.isCompared(name)) {
        if (coverage.isComparedLoosely(name) && !usage.findNormalizedFields().contains(name)) {
          return createViolation(
              "the exact value of the field " + name + ", which equals() normalizes");
        }
        if (!isEnum || FieldWrites.isEffectivelyFinal(field) || !coverage.isDerived(field)) {
          inputFields.add(name);
        }
      } else if (coverage.isDerived(field)) {
        readsDerivedField = true;
      } else if (readFields.contains(name)) {
        return createViolation("the field " + name + ", which equals() does not read");
      } else {
        inputFields.add(name);
      }
    }
    if (readsDerivedField) {
      fields.stream().map(Field::getName).filter(coverage::isCompared).forEach(inputFields::add);
    }
    return new ToStringSummary(
        null,
        Set.copyOf(inputFields),
        Set.copyOf(printedFields),
        Set.copyOf(hashedFields),
        !usage.findLibraryCalls().isEmpty());
  }

  /** Returns whether the method passes {@code this} to a JDK method that calls its hashCode. */
  private boolean inspectMethod(FieldUsage usage) {
    DataFlow flow = usage.getFlow();
    readFields.addAll(usage.getReadFields());
    boolean hashesThis = false;
    for (AbstractInsnNode instruction : flow.getInstructions()) {
      NondeterministicCalls.findDependency(flow, instruction)
          .or(() -> FieldUsage.findStaticDependency(type, instruction))
          .ifPresent(dependencies::add);
      List<AbstractInsnNode> printed = ImplicitCalls.findPrintedSources(flow, instruction);
      printedFields.addAll(usage.getFieldNames(printed.stream()));
      printed.forEach(source -> inspectPrintedSource(flow, instruction, source));
      List<AbstractInsnNode> hashed = ImplicitCalls.findHashedSources(flow, instruction);
      hashedFields.addAll(usage.getFieldNames(hashed.stream()));
      if (Instructions.formatCall(instruction).matches("java/util/Arrays\\.(deepH|h)ashCode.*")) {
        hashedFields.addAll(usage.getFieldNames(flow.findAllSources(instruction).stream()));
      }
      for (AbstractInsnNode source : hashed) {
        boolean isThis = flow.isThis(source);
        hashesThis |= isThis;
        // An unresolved hashCode() on this is that of Object.
        if (isThis && Instructions.formatCall(instruction).endsWith("()I")) {
          dependencies.add(NondeterministicCalls.IDENTITY + " (Object.hashCode)");
        }
        (isThis ? Optional.<Class<?>>of(type) : loadResultType(source))
            .filter(ValueClass::alwaysHasIdentityHash)
            .ifPresent(
                hashedType ->
                    dependencies.add(
                        NondeterministicCalls.IDENTITY
                            + " (of a "
                            + hashedType.getTypeName()
                            + ")"));
      }
    }
    return hashesThis;
  }

  private void inspectPrintedSource(
      DataFlow flow, AbstractInsnNode instruction, AbstractInsnNode source) {
    Class<?> printedType = loadResultType(source).orElse(Object.class);
    if (flow.isThis(source)
        && Instructions.formatCall(instruction).contains(".toString()")
        && !Enum.class.isAssignableFrom(type)) {
      dependencies.add(NondeterministicCalls.IDENTITY + " (Object.toString)");
    } else if (source.getOpcode() == Opcodes.GETFIELD
        && ImplicitCalls.isRecordMethod(instruction)) {
      // The type of a record component is validated with the field, which the error then names.
      return;
    } else if (printedType.isArray()) {
      dependencies.add(
          NondeterministicCalls.IDENTITY + " (the text of a " + printedType.getTypeName() + ")");
    } else if (Date.class.isAssignableFrom(printedType)) {
      dependencies.add(NondeterministicCalls.TIME_ZONE + " (the text of a Date)");
    }
  }

  private Optional<Class<?>> loadResultType(AbstractInsnNode source) {
    Type resultType = Instructions.getResultType(source);
    return resultType.getSort() < Type.ARRAY
        ? Optional.empty()
        : FieldUsage.loadClass(type, resultType.getInternalName());
  }

  private static ToStringSummary createViolation(String dependency) {
    return ToStringSummary.ofViolation(
        "whose toString() depends on " + dependency + ", so equal values can differ in text");
  }
}
