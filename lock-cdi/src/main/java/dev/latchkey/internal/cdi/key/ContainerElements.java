package dev.latchkey.internal.cdi.key;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the elements of the containers that {@link KeyTypeRule} accepts in a field. */
final class ContainerElements {
  private ContainerElements() {}

  /**
   * @throws KeyTypeException if a container that equals {@code container} can have another text
   */
  static Collection<?> getElements(Object container) {
    return switch (container) {
      case Optional<?> optional -> rejectArrays(optional.stream().toList());
      case SortedSet<?> set when set.comparator() != null ->
          throw KeyTypeRule.createContainerException(container.getClass());
      case SortedMap<?, ?> map when map.comparator() != null ->
          throw KeyTypeRule.createContainerException(container.getClass());
      case SortedSet<?> set when containsDecimal(set) -> throw createScaleException();
      case SortedMap<?, ?> map when containsDecimal(map.keySet()) -> throw createScaleException();
      case Collection<?> collection -> {
        requireStandardText(collection, new ArrayList<>(collection));
        yield rejectArrays(collection);
      }
      case Map<?, ?> map -> {
        requireStandardText(map, new LinkedHashMap<>(map));
        yield rejectArrays(Stream.concat(map.keySet().stream(), map.values().stream()).toList());
      }
      default ->
          IntStream.range(0, Array.getLength(container))
              .mapToObj(index -> Array.get(container, index))
              .toList();
    };
  }

  private static boolean containsDecimal(Collection<?> elements) {
    return elements.stream().anyMatch(BigDecimal.class::isInstance);
  }

  private static KeyTypeException createScaleException() {
    return new KeyTypeException(
        "is sorted by BigDecimal, so its equals() ignores the scale (1.0, 1.00) that its text"
            + " shows. Use a List");
  }

  /** Equal collections can have different classes, so each must print as the JDK's do. */
  private static void requireStandardText(Object container, Object jdkCopy) {
    if (!KeyTypeRule.isJdkType(container.getClass())
        && !jdkCopy.toString().equals(container.toString())) {
      throw KeyTypeRule.createContainerException(container.getClass());
    }
  }

  /** A collection prints an array element as its identity hash code. */
  private static Collection<?> rejectArrays(Collection<?> elements) {
    for (Object element : elements) {
      if (element != null && element.getClass().isArray()) {
        throw KeyTypeRule.createContainerException(element.getClass());
      }
    }
    return elements;
  }
}
