package dev.latchkey.internal.cdi.validation;

import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.bytecode.ClassFiles;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Rejects code that creates instances of a locked bean class outside the CDI container. */
final class InstantiationValidator {
  private InstantiationValidator() {}

  /**
   * Returns an error for each instance that {@code caller} creates, whatever it does with it.
   *
   * @param subResourcesAreBeans whether the JAX-RS implementation obtains sub-resources from CDI
   */
  static List<String> findInstantiations(
      Class<?> caller, Collection<Class<?>> lockedClasses, boolean subResourcesAreBeans) {
    Map<String, Class<?>> classesByName = indexByInternalName(lockedClasses, caller);
    List<String> errors = new ArrayList<>();
    for (ClassNode node : parseWithInnerClasses(caller)) {
      for (MethodNode method : node.methods) {
        for (AbstractInsnNode instruction : method.instructions) {
          Class<?> created =
              classesByName.get(findCreatedClass(instruction, method, subResourcesAreBeans));
          if (created != null) {
            errors.add(formatError(created, new MethodBody(node.name, method, null), ""));
          }
        }
      }
    }
    return errors.isEmpty() || ComponentTypes.isTestClass(caller) ? List.of() : errors;
  }

  /**
   * Returns an error for each instance that {@code caller} creates and may use without its lock.
   *
   * @param lockedClasses the locked bean classes. Classes that only inherit a lock, or have it
   *     through another annotation, are found here, since no archive scan reports them
   */
  static List<String> findUnlockedUses(Class<?> caller, Collection<Class<?>> lockedClasses) {
    List<ClassNode> nodes = parseWithInnerClasses(caller);
    List<Class<?>> createdClasses =
        nodes.stream()
            .flatMap(node -> node.methods.stream())
            .flatMap(method -> Stream.of(method.instructions.toArray()))
            .flatMap(instruction -> Instructions.findInstantiatedClass(instruction).stream())
            .filter(name -> !name.startsWith("java/"))
            .distinct()
            .flatMap(name -> loadIfLocked(caller, name, lockedClasses).stream())
            .toList();
    Map<String, Class<?>> classesByName = indexByInternalName(createdClasses, caller);
    // Few classes create one at all, and only those need data-flow analysis.
    if (classesByName.isEmpty() || ComponentTypes.isTestClass(caller)) {
      return List.of();
    }
    return new UnmanagedInstanceFinder(caller, nodes.stream().map(node -> node.name).toList())
        .findInstances(classesByName).stream()
            .map(
                instance ->
                    formatError(
                        instance.lockedClass(), instance.creator(), " and " + instance.use()))
            .toList();
  }

  /** Returns the methods of {@code type} that the container would lock. */
  static List<Method> findLockedMethods(Class<?> type) {
    List<Method> methods =
        TypeHierarchy.findNonJdkSupertypes(type).stream()
            .flatMap(supertype -> Stream.of(supertype.getDeclaredMethods()))
            .filter(method -> !method.isSynthetic())
            .toList();
    return methods.stream()
        .filter(method -> BeanClassValidator.isLocked(type, method))
        .filter(method -> MethodOverrides.findImplementation(method, methods).equals(method))
        .toList();
  }

  private static Optional<Class<?>> loadIfLocked(
      Class<?> caller, String internalName, Collection<Class<?>> lockedClasses) {
    try {
      Class<?> type = Class.forName(internalName.replace('/', '.'), false, caller.getClassLoader());
      return lockedClasses.contains(type) || hasOnlyIndirectLocks(type)
          ? Optional.of(type)
          : Optional.empty();
    } catch (ClassNotFoundException | LinkageError | TypeNotPresentException e) {
      return Optional.empty(); // The class belongs to, or refers to, an optional dependency.
    }
  }

  /** {@link NonBeanValidator} reports a class that declares the annotation itself. */
  private static boolean hasOnlyIndirectLocks(Class<?> type) {
    return LockedAnnotationResolver.hasLocks(type)
        && Stream.<AnnotatedElement>concat(Stream.of(type), Stream.of(type.getDeclaredMethods()))
            .allMatch(element -> element.getDeclaredAnnotationsByType(Locked.class).length == 0)
        && !findLockedMethods(type).isEmpty();
  }

  /** Returns {@code beanClasses} and their supertypes, except those of the runtime. */
  static Set<Class<?>> findCallers(Collection<Class<?>> beanClasses) {
    Set<Class<?>> callers = new LinkedHashSet<>();
    beanClasses.forEach(type -> callers.addAll(TypeHierarchy.findNonJdkSupertypes(type)));
    callers.removeIf(FrameworkBeanFilter::isFrameworkType);
    return callers;
  }

  /** A class may create instances of itself, as in a factory or {@code main} method. */
  private static Map<String, Class<?>> indexByInternalName(
      Collection<Class<?>> lockedClasses, Class<?> caller) {
    Map<String, Class<?>> classesByName = new HashMap<>();
    lockedClasses.forEach(type -> classesByName.put(Type.getInternalName(type), type));
    classesByName.remove(Type.getInternalName(caller));
    return classesByName;
  }

  private static List<ClassNode> parseWithInnerClasses(Class<?> caller) {
    String callerName = Type.getInternalName(caller);
    // Generated classes have no class file.
    if (!ClassFiles.hasClassFile(caller, callerName)) {
      return List.of();
    }
    List<ClassNode> nodes = new ArrayList<>(List.of(ClassFiles.parseClass(caller, callerName)));
    for (InnerClassNode inner : nodes.getFirst().innerClasses) {
      if (inner.name.startsWith(callerName + "$")
          && (inner.access & Opcodes.ACC_STATIC) == 0
          && ClassFiles.hasClassFile(caller, inner.name)) {
        nodes.add(ClassFiles.parseClass(caller, inner.name));
      }
    }
    return nodes;
  }

  private static String formatError(Class<?> lockedClass, MethodBody creator, String use) {
    return "@Locked on "
        + lockedClass.getName()
        + ": "
        + creator.formatName()
        + " creates an instance outside the CDI container"
        + use
        + ", so its methods would run without their lock. Inject the bean and use that reference.";
  }

  private static @Nullable String findCreatedClass(
      AbstractInsnNode instruction, MethodNode method, boolean subResourcesAreBeans) {
    if (!subResourcesAreBeans
        && instruction instanceof LdcInsnNode constant
        && constant.cst instanceof Type type
        && passesClassToJaxRs(instruction.getNext(), method)) {
      return type.getInternalName();
    }
    return Instructions.findInstantiatedClass(instruction).orElse(null);
  }

  private static boolean passesClassToJaxRs(AbstractInsnNode consumer, MethodNode method) {
    if (consumer instanceof MethodInsnNode call) {
      return call.owner.equals("jakarta/ws/rs/container/ResourceContext");
    }
    return consumer.getOpcode() == Opcodes.ARETURN
        && method.visibleAnnotations != null
        && method.visibleAnnotations.stream()
            .anyMatch(annotation -> annotation.desc.equals("Ljakarta/ws/rs/Path;"));
  }
}
