package dev.latchkey.internal.cdi.bytecode;

import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;

/** Classifies the JDK methods that move an object into, between and out of containers. */
final class ContainerCalls {
  private static final String CONTAINER = "java/(lang/Iterable|util/[\\w/]+)\\.";

  private static final Pattern OPERAND_WRAPPING_CALLS =
      Pattern.compile(
          "java/util/((Optional|List|Set|stream/Stream)\\.(of|ofNullable)|Arrays\\.(asList|stream)"
              + "|Collections\\.singleton(List)?|concurrent/CompletableFuture\\.completed\\w+)");

  private static final Pattern ELEMENT_PRESERVING_CALLS =
      Pattern.compile(
          CONTAINER
              + "(stream|parallelStream|parallel|filter|peek|sorted|distinct|limit|skip|findFirst|findAny|toList)");

  private static final Pattern ELEMENT_CALLBACK_CALLS =
      Pattern.compile(
          CONTAINER
              + "(forEach\\w*|ifPresent\\w*|map\\w*|flatMap\\w*|filter|peek|\\w+Match|then(Apply|Accept|Compose)\\w*)");

  private static final Pattern ELEMENT_RETURNING_CALLS =
      Pattern.compile(CONTAINER + "(get|getFirst|getLast|orElse\\w*|join)");

  private ContainerCalls() {}

  /** Returns whether the result contains the operands, or the elements of an array operand. */
  static boolean wrapsOperands(MethodInsnNode call) {
    return LibraryCalls.matchesCall(OPERAND_WRAPPING_CALLS, call);
  }

  /** Returns whether the result may contain the receiver's elements. */
  static boolean keepsElements(MethodInsnNode call) {
    return LibraryCalls.matchesCall(ELEMENT_PRESERVING_CALLS, call);
  }

  /** Returns whether the call applies a function argument to the receiver's elements. */
  static boolean passesElement(MethodInsnNode call) {
    return LibraryCalls.matchesCall(ELEMENT_CALLBACK_CALLS, call);
  }

  static boolean returnsElement(MethodInsnNode call) {
    return LibraryCalls.matchesCall(ELEMENT_RETURNING_CALLS, call);
  }
}
