package dev.latchkey.internal.cdi.bytecode;

import java.util.List;
import java.util.stream.Stream;

/**
 * A value that derives from one argument of a method, such as {@code order.customer.id}.
 *
 * @param steps property names, or {@link #ELEMENT} for any element of a collection or array
 */
public record ArgumentPath(int parameterIndex, List<String> steps) {
  public static final String ELEMENT = "[]";

  /** The step to a stream or unmodifiable collection of some of a collection's elements. */
  public static final String SUBSET = "[subset]";

  /** The step to a stream or unmodifiable container whose only element is the value. */
  public static final String SINGLETON = "[singleton]";

  public ArgumentPath append(String step) {
    if (!steps.isEmpty() && List.of(SUBSET, SINGLETON).contains(steps.getLast())) {
      ArgumentPath source = new ArgumentPath(parameterIndex, steps.subList(0, steps.size() - 1));
      if (step.equals(SUBSET)) {
        return this;
      } else if (step.equals(ELEMENT)) {
        return steps.getLast().equals(SUBSET) ? source.append(ELEMENT) : source;
      }
    }
    // getId() and {order.id} name the same property.
    String normalized = Character.toLowerCase(step.charAt(0)) + step.substring(1);
    return new ArgumentPath(
        parameterIndex, Stream.concat(steps.stream(), Stream.of(normalized)).toList());
  }

  public boolean startsWith(ArgumentPath prefix) {
    return parameterIndex == prefix.parameterIndex
        && steps.size() >= prefix.steps.size()
        && steps.subList(0, prefix.steps.size()).equals(prefix.steps);
  }
}
