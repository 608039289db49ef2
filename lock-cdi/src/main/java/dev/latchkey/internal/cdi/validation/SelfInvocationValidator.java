package dev.latchkey.internal.cdi.validation;

import dev.latchkey.internal.cdi.method.LockedMethod;
import dev.latchkey.internal.cdi.method.LockedMethodRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Rejects a class that calls a locked method on {@code this} without holding that method's keys.
 */
final class SelfInvocationValidator {
  private SelfInvocationValidator() {}

  static void validateClass(
      Class<?> beanClass,
      boolean interceptsSelfInvocation,
      LockedMethodRegistry methodRegistry,
      Consumer<String> errors) {
    List<SelfCall> calls;
    try {
      calls = SelfCallFinder.findSelfCalls(beanClass, interceptsSelfInvocation);
    } catch (IllegalArgumentException e) {
      errors.accept(String.valueOf(e.getMessage()));
      return;
    }
    Set<List<Object>> reported = new HashSet<>();
    for (SelfCall call : calls) {
      try {
        if (!KeyCoverage.holdsRequiredKeys(beanClass, call, methodRegistry)
            && reported.add(List.of(call.caller(), call.callee()))) {
          errors.accept(formatError(beanClass, call, interceptsSelfInvocation));
        }
      } catch (IllegalArgumentException e) {
        errors.accept(String.valueOf(e.getMessage()));
      }
    }
  }

  private static String formatError(
      Class<?> beanClass, SelfCall call, boolean interceptsSelfInvocation) {
    return "@Locked on "
        + LockedMethod.formatMethodName(beanClass, call.callee())
        + ": "
        + call.caller().formatName()
        + (call.caller().equals(call.entryPoint())
            ? ""
            : ", reached from " + call.entryPoint().formatName() + ",")
        + " calls it on "
        + (call.virtual() ? "this" : "super")
        + (call.deferred() ? " in a lambda or method reference that may run later" : "")
        + ". That call bypasses the interceptor, so the method would run without its lock. "
        + selectRemedy(call, interceptsSelfInvocation);
  }

  private static String selectRemedy(SelfCall call, boolean interceptsSelfInvocation) {
    if (call.caller().owner().startsWith("jakarta/servlet/")) {
      return "Move the locked code to an injected bean, or put @Locked on the class.";
    } else if (!call.virtual()) {
      return "Give the caller a @Locked with the same key, and pass the arguments unchanged.";
    } else if (interceptsSelfInvocation) {
      return "Make the call from a @PostConstruct method or a Startup observer.";
    }
    return "Call it through an injected bean (a normal-scoped bean can inject itself), or give the"
        + " caller a @Locked with the same key and pass the arguments unchanged.";
  }
}
