package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Follows the instances of locked classes that one class creates with {@code new}. */
final class UnmanagedInstanceFinder {
  /**
   * @param use a clause that says how the instance is used
   */
  record UnmanagedInstance(Class<?> lockedClass, MethodBody creator, String use) {}

  private static final String INTERCEPTING_CALL =
      "(jakarta/enterprise/inject/spi/InterceptionFactory|io/quarkus/arc/InterceptionProxy)\\.create.*";

  private static final String INTERCEPTING_DESCRIPTOR =
      ".*L(jakarta/enterprise/inject/spi/InterceptionFactory|io/quarkus/arc/InterceptionProxy);.*";

  private final ClassBytecode bytecode;
  private final DataFlow flow;
  private final Set<AbstractInsnNode> interceptedSources;

  /**
   * @param internalNames the names of {@code caller} and its inner classes
   * @throws IllegalArgumentException if a class file cannot be read or is invalid
   */
  UnmanagedInstanceFinder(Class<?> caller, List<String> internalNames) {
    bytecode = new ClassBytecode(caller);
    flow =
        new DataFlow(
            bytecode,
            internalNames.stream().flatMap(name -> bytecode.getMethods(name).stream()).toList());
    interceptedSources =
        flow.getInstructions().stream()
            .filter(instruction -> Instructions.formatCall(instruction).matches(INTERCEPTING_CALL))
            .flatMap(call -> flow.findSources(call, 1).stream())
            .collect(Collectors.toSet());
  }

  /**
   * Returns the instances that receive a call of a locked method, are stored in a field, are passed
   * to code that can call a locked method, or come from a constructor reference.
   *
   * @param lockedClasses the classes by their internal names
   */
  List<UnmanagedInstance> findInstances(Map<String, Class<?>> lockedClasses) {
    List<UnmanagedInstance> instances = new ArrayList<>();
    for (AbstractInsnNode creation : flow.getInstructions()) {
      Class<?> lockedClass =
          Instructions.findInstantiatedClass(creation).map(lockedClasses::get).orElse(null);
      if (lockedClass != null) {
        MethodBody creator = flow.getEnclosingMethod(creation);
        findUnlockedUse(creation, lockedClass)
            .ifPresent(use -> instances.add(new UnmanagedInstance(lockedClass, creator, use)));
      }
    }
    return instances;
  }

  private Optional<String> findUnlockedUse(AbstractInsnNode creation, Class<?> lockedClass) {
    // Such a method may have the instance intercepted by code that is not analyzed.
    boolean mayIntercept =
        interceptedSources.contains(creation)
            || flow.getEnclosingMethod(creation).node().desc.matches(INTERCEPTING_DESCRIPTOR);
    if (creation.getOpcode() != Opcodes.NEW) {
      return mayIntercept || !interceptedSources.isEmpty()
          ? Optional.empty()
          : Optional.of("it does so through a constructor reference");
    }
    return findLockedCall(creation, lockedClass)
        .or(() -> findFieldStore(creation))
        .or(() -> mayIntercept ? Optional.empty() : findEscapingCall(creation, lockedClass));
  }

  /** Finds a call of unanalyzed code that receives the instance as a type with a locked method. */
  private Optional<String> findEscapingCall(AbstractInsnNode creation, Class<?> lockedClass) {
    Set<String> lockedTypes = findTypesWithLockedMethod(lockedClass);
    for (AbstractInsnNode instruction : flow.getInstructions()) {
      if (instruction instanceof MethodInsnNode call && !flow.isResolved(call)) {
        Type[] parameterTypes = Type.getArgumentTypes(call.desc);
        int offset = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
        for (int i = 0; i < parameterTypes.length; i++) {
          if (lockedTypes.contains(parameterTypes[i].getClassName())
              && flow.findSources(call, i + offset).contains(creation)) {
            return Optional.of("it is passed to " + MethodBody.formatName(call.owner, call.name));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the names of the supertypes through which a locked method can be called. */
  private static Set<String> findTypesWithLockedMethod(Class<?> lockedClass) {
    List<Method> lockedMethods = InstantiationValidator.findLockedMethods(lockedClass);
    Predicate<Method> isLocked =
        declared ->
            lockedMethods.stream()
                .anyMatch(
                    locked -> LockedAnnotationResolver.hasOverridingSignature(locked, declared));
    return TypeHierarchy.findSupertypes(lockedClass).stream()
        .filter(
            type ->
                TypeHierarchy.findSupertypes(type).stream()
                    .flatMap(supertype -> Stream.of(supertype.getDeclaredMethods()))
                    .anyMatch(isLocked))
        .map(Class::getName)
        .collect(Collectors.toSet());
  }

  private Optional<String> findLockedCall(AbstractInsnNode creation, Class<?> lockedClass) {
    ClassBytecode lockedBytecode = new ClassBytecode(lockedClass);
    return flow.findUses(creation).stream()
        .flatMap(use -> Instructions.findCall(use).stream())
        .filter(Instructions::isVirtual)
        .flatMap(call -> lockedBytecode.resolveVirtual(call.name, call.desc).stream())
        .filter(
            body ->
                body.method() != null && BeanClassValidator.isLocked(lockedClass, body.method()))
        .map(body -> "its locked method " + body.node().name + " is called on it")
        .findFirst();
  }

  private Optional<String> findFieldStore(AbstractInsnNode creation) {
    if (interceptedSources.contains(creation)) {
      return Optional.empty();
    }
    return flow.getInstructions().stream()
        .filter(
            store ->
                (store.getOpcode() == Opcodes.PUTFIELD
                        && flow.findSources(store, 1).contains(creation))
                    || (store.getOpcode() == Opcodes.PUTSTATIC
                        && flow.findSources(store, 0).contains(creation)))
        .map(FieldInsnNode.class::cast)
        .filter(store -> !isExemptField(store))
        .map(store -> "it is stored in the field " + store.name)
        .findFirst();
  }

  /** Injection replaces a field's initial value, and a producer may intercept it later. */
  private boolean isExemptField(FieldInsnNode store) {
    return bytecode.isAnnotatedField(store.name, store.desc)
        || interceptedSources.stream()
            .anyMatch(
                source -> source instanceof FieldInsnNode read && read.name.equals(store.name));
  }
}
