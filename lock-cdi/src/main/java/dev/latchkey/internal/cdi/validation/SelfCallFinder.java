package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.bytecode.ArgumentPath;
import dev.latchkey.internal.cdi.bytecode.CallSite;
import dev.latchkey.internal.cdi.bytecode.ClassBytecode;
import dev.latchkey.internal.cdi.bytecode.MethodBody;
import dev.latchkey.internal.cdi.bytecode.MethodSummary;
import dev.latchkey.internal.cdi.bytecode.Operand;
import dev.latchkey.internal.cdi.bytecode.ThisAliases;
import dev.latchkey.internal.cdi.method.LockedAnnotationResolver;
import jakarta.inject.Inject;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Finds a bean's calls of locked methods on {@code this}, by a context-sensitive traversal of the
 * call graph from every entry point: each method that the container or another class can call. An
 * instance is confined to one thread.
 */
final class SelfCallFinder {
  /** Beyond this many contexts for one method, argument paths are dropped so recursion ends. */
  private static final int MAX_CONTEXTS = 32;

  /**
   * @param virtualBridge whether the method is a bridge that was called virtually
   */
  private record Context(
      MethodBody caller,
      List<Operand> operands,
      boolean deferred,
      boolean tailCall,
      boolean virtualBridge) {}

  private final Class<?> beanClass;
  private final boolean interceptsSelfInvocation;
  private final ClassBytecode bytecode;
  private final ThisAliases aliases;
  private final List<MethodBody> entryPoints = new ArrayList<>();
  private final Set<String> instantiatedClasses = new HashSet<>();
  private final List<SelfCall> selfCalls = new ArrayList<>();

  private SelfCallFinder(Class<?> beanClass, boolean interceptsSelfInvocation) {
    this.beanClass = beanClass;
    this.interceptsSelfInvocation = interceptsSelfInvocation;
    this.bytecode = new ClassBytecode(beanClass);
    this.aliases = new ThisAliases(bytecode);
  }

  /**
   * @param interceptsSelfInvocation whether virtual calls on {@code this} are intercepted once
   *     injection has ended
   * @throws IllegalArgumentException if a class file cannot be read
   */
  static List<SelfCall> findSelfCalls(Class<?> beanClass, boolean interceptsSelfInvocation) {
    return new SelfCallFinder(beanClass, interceptsSelfInvocation).traverseEntryPoints();
  }

  private List<SelfCall> traverseEntryPoints() {
    bytecode.getHierarchyMethods().stream().filter(this::isEntryPoint).forEach(entryPoints::add);
    do {
      selfCalls.clear();
      // The list grows as inner classes are found.
      for (int i = 0; i < entryPoints.size(); i++) {
        MethodBody entryPoint = entryPoints.get(i);
        new Traversal(entryPoint)
            .visitMethod(
                entryPoint,
                new Context(entryPoint, createOperands(entryPoint), false, true, false));
      }
    } while (aliases.finishPass());
    return selfCalls;
  }

  private boolean isEntryPoint(MethodBody body) {
    if (body.isSynthetic()) {
      return false;
    } else if (body.isConstructor()) {
      return true;
    } else if (body.hasFlag(Opcodes.ACC_PRIVATE)) {
      // The container calls private callbacks, timers, observers and producers.
      return ClassBytecode.findActiveAnnotations(body.node().visibleAnnotations).stream()
              .anyMatch(descriptor -> descriptor.matches("L(jakarta|io/quarkus)/.*"))
          || (body.method() != null && BeanClassValidator.isObserver(body.method()));
    }
    return body.hasFlag(Opcodes.ACC_STATIC) || !bytecode.isOverridden(body);
  }

  private List<Operand> createOperands(MethodBody entryPoint) {
    List<Operand> operands = new ArrayList<>();
    if (!entryPoint.hasFlag(Opcodes.ACC_STATIC)) {
      operands.add(bytecode.isInHierarchy(entryPoint.owner()) ? Operand.THIS : Operand.UNKNOWN);
    }
    for (int i = 0; i < Type.getArgumentCount(entryPoint.node().desc); i++) {
      operands.add(Operand.of(1, new ArgumentPath(i, List.of())));
    }
    return operands;
  }

  /** The traversal from one entry point. */
  private final class Traversal {
    private final MethodBody entryPoint;
    private final Map<MethodBody, Set<Context>> visited = new HashMap<>();
    private final Set<ArgumentPath> modifiedPaths = new HashSet<>();

    Traversal(MethodBody entryPoint) {
      this.entryPoint = entryPoint;
    }

    void visitMethod(MethodBody body, Context context) {
      if (visited.computeIfAbsent(body, unused -> new HashSet<>()).add(context)) {
        MethodSummary summary = MethodSummary.of(body, context.operands(), aliases);
        modifiedPaths.addAll(summary.modifiedPaths());
        for (CallSite site : summary.callSites()) {
          bytecode.resolveTarget(site).ifPresent(target -> visitCall(site, target, context));
        }
      }
    }

    private void visitCall(CallSite site, MethodBody target, Context context) {
      boolean deferred = context.deferred() || site.deferred();
      boolean tailCall = context.tailCall() && site.tailCall();
      Method method = target.method();
      boolean virtual = site.virtual() || context.virtualBridge();
      if (method != null && site.hasThisAsFirstOperand() && isLocked(target, method)) {
        boolean intercepted = interceptsSelfInvocation && virtual && (deferred || !isInitializer());
        if (!intercepted && (deferred || !isPlainFieldAccess(target, method))) {
          selfCalls.add(
              new SelfCall(
                  entryPoint,
                  context.caller(),
                  method,
                  site.operands().subList(1, site.operands().size()),
                  virtual,
                  deferred,
                  tailCall,
                  modifiedPaths));
        }
        if (!bytecode.isOverridden(target)) {
          return; // It is an entry point itself.
        }
      }
      if (target.isConstructor()
          && !bytecode.isInHierarchy(target.owner())
          && instantiatedClasses.add(target.owner())) {
        bytecode.getMethods(target.owner()).stream()
            .filter(body -> !body.isConstructor() && !body.isSynthetic())
            .forEach(entryPoints::add);
      }
      boolean keepsPaths = visited.getOrDefault(target, Set.of()).size() < MAX_CONTEXTS;
      List<Operand> operands =
          site.operands().stream().map(operand -> operand.toArgument(keepsPaths)).toList();
      MethodBody caller = target.isSynthetic() ? context.caller() : target;
      visitMethod(
          target,
          new Context(
              caller, operands, deferred, tailCall, virtual && target.hasFlag(Opcodes.ACC_BRIDGE)));
    }

    private boolean isInitializer() {
      return entryPoint.isConstructor()
          || (entryPoint.method() != null && entryPoint.method().isAnnotationPresent(Inject.class));
    }

    /**
     * A class-level annotation does not cover constructors, callbacks or the methods of {@code
     * Object}. In those, a call of an accessor is equivalent to a direct access to its field.
     */
    private boolean isPlainFieldAccess(MethodBody target, Method method) {
      Method entryMethod = entryPoint.method();
      return target.isAccessor()
          && LockedAnnotationResolver.findOnMethod(method).isEmpty()
          && (entryMethod == null
              ? entryPoint.isConstructor()
              : !BeanClassValidator.isLocked(beanClass, entryMethod));
    }

    private boolean isLocked(MethodBody target, Method method) {
      // A class-level annotation applies to the override, not also to the method it overrides.
      boolean calledByOverride =
          entryPoint.node().name.equals(method.getName()) && bytecode.isOverridden(target);
      return BeanClassValidator.isLocked(beanClass, method)
          && !method.isSynthetic()
          && !(calledByOverride && LockedAnnotationResolver.findOnMethod(method).isEmpty());
    }
  }
}
