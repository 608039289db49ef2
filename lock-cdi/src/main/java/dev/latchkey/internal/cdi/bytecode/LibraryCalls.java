package dev.latchkey.internal.cdi.bytecode;

import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Classifies calls of library methods, whose bytecode is not analyzed, by their contracts. */
final class LibraryCalls {
  private static final Pattern SYNCHRONOUS =
      Pattern.compile(
          "java/(lang/Iterable|util/.*)\\.(forEach|forEachRemaining|removeIf|replaceAll|sort"
              + "|compute|computeIfAbsent|computeIfPresent|merge)"
              + "|java/util/Optional\\w*\\.(ifPresent|ifPresentOrElse|map|flatMap|filter|or"
              + "|orElseGet|orElseThrow)"
              + "|java/util/stream/\\w*Stream\\.(?!iterator|spliterator).*"
              + "|dev/latchkey/LockManager\\.(run|call)");

  private static final Pattern FUNCTIONAL =
      Pattern.compile(
          "java/(lang/Runnable|util/concurrent/Callable|util/function/\\w+)"
              + "\\.(run|call|accept|test|(get|apply)(As\\w+)?)");

  private static final Pattern PIPELINE = Pattern.compile("java/util/(stream/\\w+|Comparator)");

  private static final Pattern IDENTITY =
      Pattern.compile(
          "java/util/Objects\\.requireNonNull|java/util/Iterator\\.next"
              + "|java/lang/(Long|Integer|Short|Byte|Character|Boolean)\\.valueOf(?=\\(.\\))"
              + "|java/lang/(Long\\.long|Integer\\.(int|long)|Short\\.short|Byte\\.byte"
              + "|Character\\.char|Boolean\\.boolean)Value");

  private static final Pattern KEY_TEXT =
      Pattern.compile(
          "java/(lang/(Long|Integer|String)|util/UUID)\\.toString\\([JI]?\\)"
              + "|java/lang/String\\.valueOf\\([JI]\\)");

  private static final Pattern ELEMENT_ACCESS =
      Pattern.compile("java/(lang/Iterable|util/\\w+)\\.iterator|java/util/\\w*List\\.get\\w*");

  private static final Pattern INSERTION =
      Pattern.compile("java/util/.*\\.(add\\w*|offer\\w*|push|set|replaceAll|fill)");

  private LibraryCalls() {}

  /** Returns whether the lambda at {@code operandIndex} can run only before the call returns. */
  static boolean invokesSynchronously(MethodInsnNode call, int operandIndex) {
    return matchesCall(SYNCHRONOUS, call) || (operandIndex == 0 && invokesReceiver(call));
  }

  /** Returns whether the call is that of a functional interface's method. */
  static boolean invokesReceiver(MethodInsnNode call) {
    return matchesCall(FUNCTIONAL, call);
  }

  /** Returns whether the call only stores its lambdas in the stream or comparator it returns. */
  static boolean buildsPipeline(MethodInsnNode call) {
    return PIPELINE.matcher(call.owner).matches()
        && PIPELINE.matcher(Type.getReturnType(call.desc).getInternalName()).matches();
  }

  /** Returns whether the result has the same key text as the first operand. */
  static boolean returnsFirstOperand(MethodInsnNode call) {
    return IDENTITY.matcher(call.owner + "." + call.name + call.desc).lookingAt();
  }

  /** Returns whether the result is the key text of the only operand. */
  static boolean returnsKeyText(MethodInsnNode call) {
    return KEY_TEXT.matcher(call.owner + "." + call.name + call.desc).lookingAt();
  }

  /** Returns whether the result is an element of the receiver, or an iterator over them. */
  static boolean readsElement(MethodInsnNode call) {
    return matchesCall(ELEMENT_ACCESS, call);
  }

  static boolean insertsElement(MethodInsnNode call) {
    return matchesCall(INSERTION, call);
  }

  static boolean matchesCall(Pattern pattern, MethodInsnNode call) {
    return pattern.matcher(call.owner + "." + call.name).matches();
  }
}
