package dev.latchkey.internal.cdi.bytecode;

import dev.latchkey.internal.cdi.type.TypeHierarchy;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The bytecode of a class, its supertypes outside the JDK and, on demand, their nest mates. The
 * JDK's are left out because {@code Function.andThen} and similar default methods call {@code this}
 * whether or not the application uses them. Confined to one thread.
 */
public final class ClassBytecode {
  /** The annotations that make no container call a method or inject a field. */
  private static final Pattern PASSIVE_ANNOTATION =
      Pattern.compile(
          "L(.*/(Non[nN]ull|NotNull|Nullable)|java/lang/.*"
              + "|jakarta/(transaction|annotation/security|validation(?!.*/Assert))/.*);");

  private final Class<?> rootClass;
  private final Map<String, Class<?>> hierarchy = new LinkedHashMap<>();
  private final Map<String, List<MethodBody>> methodsByClass = new HashMap<>();
  private final Set<String> annotatedFields = new HashSet<>();

  public ClassBytecode(Class<?> rootClass) {
    this.rootClass = rootClass;
    TypeHierarchy.findNonJdkSupertypes(rootClass).stream()
        .filter(type -> !type.isSynthetic())
        .forEach(type -> hierarchy.put(Type.getInternalName(type), type));
  }

  public boolean isInHierarchy(String internalName) {
    return hierarchy.containsKey(internalName);
  }

  /** Returns the descriptors of the {@code annotations} that may make a container use a member. */
  public static List<String> findActiveAnnotations(@Nullable List<AnnotationNode> annotations) {
    return Stream.ofNullable(annotations)
        .flatMap(List::stream)
        .map(annotation -> annotation.desc)
        .filter(PASSIVE_ANNOTATION.asMatchPredicate().negate())
        .toList();
  }

  /** Returns whether the field has a runtime annotation through which it may be injected. */
  public boolean isAnnotatedField(String name, String descriptor) {
    return annotatedFields.contains(name + descriptor);
  }

  public List<MethodBody> getHierarchyMethods() {
    return hierarchy.keySet().stream().flatMap(name -> getMethods(name).stream()).toList();
  }

  /** Returns the declared methods of a supertype or nest mate, and none for any other class. */
  public List<MethodBody> getMethods(String internalName) {
    return methodsByClass.computeIfAbsent(internalName, this::parseMethods);
  }

  public boolean isOverridden(MethodBody body) {
    return !body.hasFlag(Opcodes.ACC_PRIVATE)
        && resolveVirtual(body.node().name, body.node().desc)
            .filter(selected -> !selected.equals(body) && !delegatesTo(selected, body))
            .isPresent();
  }

  /** A public class gets a bridge for each public method of a superclass that is not public. */
  private boolean delegatesTo(MethodBody bridge, MethodBody body) {
    return bridge.hasFlag(Opcodes.ACC_BRIDGE)
        && Arrays.stream(bridge.node().instructions.toArray())
            .anyMatch(
                instruction ->
                    instruction instanceof MethodInsnNode call
                        && call.getOpcode() == Opcodes.INVOKESPECIAL
                        && resolveDirect(call.owner, call.name, call.desc)
                            .equals(Optional.of(body)));
  }

  public Optional<MethodBody> resolveTarget(CallSite site) {
    return resolveTarget(
        site.owner(),
        site.name(),
        site.descriptor(),
        site.virtual() && site.hasThisAsFirstOperand());
  }

  Optional<MethodBody> resolveTarget(
      String owner, String name, String descriptor, boolean isVirtualOnThis) {
    Optional<MethodBody> declared = resolveDirect(owner, name, descriptor);
    boolean isPrivate = declared.filter(body -> body.hasFlag(Opcodes.ACC_PRIVATE)).isPresent();
    return isVirtualOnThis && !isPrivate ? resolveVirtual(name, descriptor) : declared;
  }

  /** Returns the implementation that a virtual call selects on an instance of the root class. */
  public Optional<MethodBody> resolveVirtual(String name, String descriptor) {
    return resolveInherited(rootClass, name, descriptor);
  }

  /** Returns the method that {@code owner} declares or inherits, without virtual dispatch. */
  private Optional<MethodBody> resolveDirect(String owner, String name, String descriptor) {
    Class<?> type = hierarchy.get(owner);
    return findDeclared(owner, name, descriptor)
        .or(() -> type == null ? Optional.empty() : resolveInherited(type, name, descriptor));
  }

  private Optional<MethodBody> resolveInherited(Class<?> start, String name, String descriptor) {
    // Superclasses are listed nearest first. A subinterface has more supertypes than the
    // interfaces that it extends.
    return TypeHierarchy.findNonJdkSupertypes(start).stream()
        .sorted(
            Comparator.<Class<?>, Boolean>comparing(Class::isInterface)
                .thenComparing(
                    type -> type.isInterface() ? -TypeHierarchy.findSupertypes(type).size() : 0))
        .flatMap(type -> findDeclared(Type.getInternalName(type), name, descriptor).stream())
        .filter(body -> !body.hasFlag(Opcodes.ACC_PRIVATE))
        .findFirst();
  }

  private Optional<MethodBody> findDeclared(String owner, String name, String descriptor) {
    return getMethods(owner).stream()
        .filter(body -> body.node().name.equals(name) && body.node().desc.equals(descriptor))
        .findFirst();
  }

  private List<MethodBody> parseMethods(String internalName) {
    Class<?> supertype = hierarchy.get(internalName);
    Class<?> context = supertype != null ? supertype : findNestMate(internalName).orElse(null);
    if (context == null) {
      return List.of();
    }
    ClassNode node = ClassFiles.parseClass(context, internalName);
    node.fields.stream()
        .filter(field -> !findActiveAnnotations(field.visibleAnnotations).isEmpty())
        .forEach(field -> annotatedFields.add(field.name + field.desc));
    Map<String, Method> reflected = new HashMap<>();
    if (supertype != null) {
      for (Method method : supertype.getDeclaredMethods()) {
        reflected.put(method.getName() + Type.getMethodDescriptor(method), method);
      }
    }
    List<MethodBody> methods = new ArrayList<>();
    node.methods.forEach(
        method ->
            methods.add(
                new MethodBody(internalName, method, reflected.get(method.name + method.desc))));
    return methods;
  }

  /** Compares names, since class files before Java 11 have no nest attributes. */
  private Optional<Class<?>> findNestMate(String internalName) {
    String topLevelName = getTopLevelName(internalName);
    return hierarchy.entrySet().stream()
        .filter(entry -> getTopLevelName(entry.getKey()).equals(topLevelName))
        .<Class<?>>map(Map.Entry::getValue)
        .findFirst();
  }

  private static String getTopLevelName(String internalName) {
    int separator = internalName.indexOf('$');
    return separator < 0 ? internalName : internalName.substring(0, separator);
  }
}
