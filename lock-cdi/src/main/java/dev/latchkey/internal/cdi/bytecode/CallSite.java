package dev.latchkey.internal.cdi.bytecode;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * A method call, or the creation of a lambda or method reference that will make one.
 *
 * @param operands the receiver, if any, and the leading arguments that are known
 * @param deferred whether the call may happen after the enclosing method has returned
 * @param tailCall whether the enclosing method returns the result unchanged
 */
public record CallSite(
    String owner,
    String name,
    String descriptor,
    boolean virtual,
    List<Operand> operands,
    boolean deferred,
    boolean tailCall) {

  /** The name and erased descriptor of the method of each functional interface. */
  private static final Map<String, String> FUNCTIONAL_METHODS =
      Map.of(
          "java/lang/Runnable", "run()V",
          "java/util/concurrent/Callable", "call()Ljava/lang/Object;",
          "java/util/function/Supplier", "get()Ljava/lang/Object;",
          "java/util/function/Consumer", "accept(Ljava/lang/Object;)V",
          "java/util/function/BiConsumer", "accept(Ljava/lang/Object;Ljava/lang/Object;)V",
          "java/util/function/Predicate", "test(Ljava/lang/Object;)Z",
          "java/util/function/Function", "apply(Ljava/lang/Object;)Ljava/lang/Object;",
          "java/util/function/UnaryOperator", "apply(Ljava/lang/Object;)Ljava/lang/Object;",
          "java/util/function/BiFunction",
              "apply(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");

  static List<CallSite> findCallSites(
      AbstractInsnNode instruction, Frame<Operand> frame, OperandInterpreter interpreter) {
    MethodInsnNode call = Instructions.findCall(instruction).orElse(null);
    if (call == null) {
      return List.of();
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      return List.of(ofLambda(lambda, call, frame, interpreter));
    }
    int operandCount =
        Type.getArgumentCount(call.desc) + (call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1);
    List<Operand> operands = peekOperands(frame, operandCount);
    boolean tailCall = isTailCall(call);
    List<CallSite> sites = findCallbacks(call, operands);
    sites.add(
        new CallSite(
            call.owner,
            call.name,
            call.desc,
            Instructions.isVirtual(call),
            operands,
            false,
            tailCall));
    return sites;
  }

  /** A cast, the end of a try block or a conditional's jump may precede the return. */
  private static boolean isTailCall(MethodInsnNode call) {
    Set<AbstractInsnNode> visited = new HashSet<>();
    AbstractInsnNode next = call.getNext();
    while (visited.add(next)) {
      if (next.getOpcode() == Opcodes.GOTO) {
        next = ((JumpInsnNode) next).label;
      } else if (next instanceof LabelNode || next.getOpcode() == Opcodes.CHECKCAST) {
        next = next.getNext();
      }
    }
    return next.getOpcode() == Opcodes.ARETURN;
  }

  /** Returns the calls that the platform makes on {@code this} if it is passed as a function. */
  private static List<CallSite> findCallbacks(MethodInsnNode call, List<Operand> operands) {
    List<CallSite> callbacks = new ArrayList<>();
    Type[] parameterTypes = Type.getArgumentTypes(call.desc);
    for (int i = 0; i < parameterTypes.length; i++) {
      int operandIndex = operands.size() - parameterTypes.length + i;
      String owner = parameterTypes[i].getInternalName();
      String method = FUNCTIONAL_METHODS.get(owner);
      if (method != null
          && operands.get(operandIndex).mayBeThis()
          && call.owner.matches("(java|jakarta)/.*")) {
        int separator = method.indexOf('(');
        boolean deferred =
            !LibraryCalls.invokesSynchronously(call, operandIndex)
                || LibraryCalls.buildsPipeline(call);
        callbacks.add(
            new CallSite(
                owner,
                method.substring(0, separator),
                method.substring(separator),
                true,
                List.of(Operand.THIS),
                deferred,
                false));
      }
    }
    return callbacks;
  }

  private static CallSite ofLambda(
      InvokeDynamicInsnNode lambda,
      MethodInsnNode target,
      Frame<Operand> frame,
      OperandInterpreter interpreter) {
    int capturedCount = Type.getArgumentCount(lambda.desc);
    List<Operand> operands = peekOperands(frame, capturedCount);
    if (target.name.equals("<init>")) {
      operands.addFirst(Operand.UNKNOWN);
    } else if (lambda.getNext() instanceof MethodInsnNode consumer
        && consumer.name.equals("forEach")
        && consumer.getOpcode() != Opcodes.INVOKESTATIC
        && consumer.desc.equals("(Ljava/util/function/Consumer;)V")) {
      Operand collection = peekOperands(frame, capturedCount + 1).getFirst();
      operands.add(collection.selectProperty(ArgumentPath.ELEMENT, 1));
    } else {
      operands.addAll(interpreter.getLambdaArguments(lambda));
    }
    return new CallSite(
        target.owner,
        target.name,
        target.desc,
        Instructions.isVirtual(target),
        operands,
        interpreter.isEscaping(lambda),
        false);
  }

  public boolean hasThisAsFirstOperand() {
    return !operands.isEmpty() && operands.getFirst().mayBeThis();
  }

  /** Returns the top {@code count} stack entries, deepest first. */
  private static List<Operand> peekOperands(Frame<Operand> frame, int count) {
    List<Operand> operands = new ArrayList<>();
    for (int i = frame.getStackSize() - count; i < frame.getStackSize(); i++) {
      operands.add(frame.getStack(i));
    }
    return operands;
  }
}
