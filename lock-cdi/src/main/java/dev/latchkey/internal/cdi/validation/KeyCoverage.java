package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.bytecode.ArgumentPath;
import dev.latchkey.internal.cdi.bytecode.Operand;
import dev.latchkey.internal.cdi.key.KeyTemplate;
import dev.latchkey.internal.cdi.method.InvocationMode;
import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether the entry point of a {@link SelfCall} holds every key that the callee needs. */
final class KeyCoverage {
  private KeyCoverage() {}

  /**
   * @throws IllegalArgumentException if either method's annotation is invalid
   */
  static boolean holdsRequiredKeys(
      Class<?> beanClass, SelfCall call, LockedMethodRegistry methodRegistry) {
    Method entryPoint = call.entryPoint().method();
    if (call.deferred()
        || entryPoint == null
        || !BeanClassValidator.isLocked(beanClass, entryPoint)) {
      return false;
    }
    LockedMethod holder = methodRegistry.findLockedMethod(beanClass, entryPoint).orElseThrow();
    LockedMethod callee = methodRegistry.findLockedMethod(beanClass, call.callee()).orElseThrow();
    // An asynchronous callee's work is covered only if the holder's lock waits for the same result.
    if (callee.getInvocationMode() != InvocationMode.BLOCKING
        && !(call.tailCall() && holder.getInvocationMode() == callee.getInvocationMode())) {
      return false;
    }
    return callee.getKeyDefinitions().stream()
        .allMatch(
            required ->
                holder.getKeyDefinitions().stream()
                    .anyMatch(
                        held ->
                            held.allowsReentry(required)
                                && producesSameKey(
                                    new KeyTemplate(held.template(), beanClass, entryPoint),
                                    new KeyTemplate(required.template(), beanClass, call.callee()),
                                    call)));
  }

  private static boolean producesSameKey(KeyTemplate held, KeyTemplate required, SelfCall call) {
    if (!held.hasSameLiteralsAs(required)) {
      return false;
    }
    List<ArgumentPath> heldPaths = held.getArgumentPaths();
    List<ArgumentPath> requiredPaths = required.getArgumentPaths();
    for (int i = 0; i < heldPaths.size(); i++) {
      ArgumentPath expected = heldPaths.get(i);
      ArgumentPath actual = substituteArgument(requiredPaths.get(i), call.arguments());
      // A collection in a template locks each of its elements.
      boolean same =
          expected.equals(actual)
              || Stream.of(ArgumentPath.ELEMENT, ArgumentPath.SUBSET, ArgumentPath.SINGLETON)
                  .map(expected::append)
                  .anyMatch(covered -> covered.equals(actual));
      if (!same || call.modifiedPaths().stream().anyMatch(expected::startsWith)) {
        return false;
      }
    }
    return true;
  }

  /** Rewrites a path from the callee's parameters to the entry point's; null if it is unknown. */
  private static @Nullable ArgumentPath substituteArgument(
      ArgumentPath path, List<Operand> arguments) {
    if (path.parameterIndex() >= arguments.size()) {
      return null;
    }
    Operand value = arguments.get(path.parameterIndex());
    for (String step : path.steps()) {
      value = value.selectProperty(step, 1);
    }
    return value.path();
  }
}
