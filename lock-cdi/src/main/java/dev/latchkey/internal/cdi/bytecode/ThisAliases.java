package dev.latchkey.internal.cdi.bytecode;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The fields that hold the bean instance, such as an inner class's {@code this$0}, and the methods
 * that return it. Each analysis pass reads the results of the previous pass. Confined to one
 * thread.
 */
public final class ThisAliases {
  private final ClassBytecode bytecode;
  private final Set<String> aliases = new HashSet<>();
  private final Set<String> candidates = new HashSet<>();
  private final Set<String> exclusions = new HashSet<>();

  public ThisAliases(ClassBytecode bytecode) {
    this.bytecode = bytecode;
  }

  boolean holdsThis(FieldInsnNode field) {
    return aliases.contains(formatMember(field.owner, field.name, field.desc));
  }

  boolean returnsThis(MethodInsnNode call) {
    return aliases.contains(formatMember(call.owner, call.name, call.desc));
  }

  void recordStore(FieldInsnNode field, Operand value) {
    String member = formatMember(field.owner, field.name, field.desc);
    if (value.mayBeThis() && !bytecode.isAnnotatedField(field.name, field.desc)) {
      candidates.add(member);
    } else if (!field.name.startsWith("this$")) {
      // A self-reference may default to this, and be replaced by injection.
      exclusions.add(member);
    }
  }

  void recordReturn(MethodBody method, Operand value) {
    if (value.mayBeThis()) {
      candidates.add(formatMember(method.owner(), method.node().name, method.node().desc));
    }
  }

  /** Ends an analysis pass, and returns whether it found a new alias. */
  public boolean finishPass() {
    candidates.removeAll(exclusions);
    exclusions.clear();
    return aliases.addAll(candidates);
  }

  /** An instruction may name an inherited member through any class of the hierarchy. */
  private String formatMember(String owner, String name, String descriptor) {
    return (bytecode.isInHierarchy(owner) ? "" : owner) + "." + name + descriptor;
  }
}
