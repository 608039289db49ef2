package dev.latchkey.internal.cdi.key;

import dev.latchkey.LockKey;
import dev.latchkey.internal.cdi.type.TypeHierarchy;
import dev.latchkey.internal.util.MessageFormatter;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the names in one placeholder to a parameter and to property accessors. */
final class PlaceholderResolver {
  private final String placeholder;

  /**
   * @param placeholder the placeholder with its braces, for error messages
   */
  PlaceholderResolver(String placeholder) {
    this.placeholder = placeholder;
  }

  /** Returns the type of a field or getter. A bridge method's own return type is erased. */
  static Type getGenericType(AccessibleObject accessor) {
    if (!(accessor instanceof Method getter)) {
      return ((Field) accessor).getGenericType();
    } else if (!getter.isBridge()) {
      return getter.getGenericReturnType();
    }
    return TypeHierarchy.findSupertypes(getter.getDeclaringClass()).stream()
        .flatMap(supertype -> Arrays.stream(supertype.getDeclaredMethods()))
        .filter(
            method ->
                !method.isBridge()
                    && method.getParameterCount() == 0
                    && method.getName().equals(getter.getName()))
        .findFirst()
        .orElse(getter)
        .getGenericReturnType();
  }

  int findParameterIndex(String name, Parameter[] parameters) {
    if (name.matches("\\d{1,3}")) {
      if (Integer.parseInt(name) >= parameters.length) {
        throw new IllegalArgumentException(
            placeholder
                + " is out of range: the method has "
                + parameters.length
                + " parameters, and the first index is 0.");
      }
      return Integer.parseInt(name);
    }
    int[] annotatedIndexes =
        IntStream.range(0, parameters.length)
            .filter(i -> name.equals(getLockKeyName(parameters[i])))
            .toArray();
    if (annotatedIndexes.length > 1) {
      throw new IllegalArgumentException(
          placeholder
              + " is ambiguous: several parameters have @LockKey("
              + MessageFormatter.quote(name)
              + "). Give each a distinct name.");
    }
    return IntStream.concat(
            Arrays.stream(annotatedIndexes),
            IntStream.range(0, parameters.length)
                .filter(i -> parameters[i].isNamePresent() && parameters[i].getName().equals(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    placeholder + " names no parameter. " + formatRemedy(name, parameters)));
  }

  private static String formatRemedy(String name, Parameter[] parameters) {
    if (parameters.length == 0) {
      return "The method has none. For a literal brace, double it.";
    } else if (!parameters[0].isNamePresent()) {
      return "The class was compiled without parameter names: compile with -parameters, annotate"
          + " the parameter with @LockKey(\""
          + name
          + "\"), or use its index, as in {0}.";
    }
    return "Choose from: "
        + Arrays.stream(parameters)
            .map(
                parameter ->
                    Objects.requireNonNullElse(getLockKeyName(parameter), parameter.getName()))
            .collect(Collectors.joining(", "))
        + ".";
  }

  private static @Nullable String getLockKeyName(Parameter parameter) {
    LockKey annotation = parameter.getAnnotation(LockKey.class);
    return annotation == null ? null : annotation.value();
  }

  AccessibleObject findAccessor(Class<?> owner, String name) {
    String capitalizedName =
        name.isEmpty() ? "" : Character.toUpperCase(name.charAt(0)) + name.substring(1);
    Stream<Method> getters =
        Stream.of(name, "get" + capitalizedName, "is" + capitalizedName)
            .flatMap(
                getter ->
                    Arrays.stream(owner.getMethods())
                        .filter(
                            method ->
                                method.getName().equals(getter) && isGetter(method, owner, name))
                        .sorted(Comparator.comparing(Method::isBridge)));
    Stream<Field> fields =
        Arrays.stream(owner.getFields())
            .filter(
                field -> field.getName().equals(name) && !Modifier.isStatic(field.getModifiers()));
    return Stream.<AccessibleObject>concat(getters, fields)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    placeholder
                        + ": "
                        + owner.getName()
                        + " has no record component, public getter or public field named "
                        + MessageFormatter.quote(name)
                        + "."));
  }

  /**
   * A bare name calls a method only on a record, so {@code {stack.pop}} cannot have a side effect.
   */
  private static boolean isGetter(Method method, Class<?> owner, String name) {
    return !name.isEmpty()
        && method.getParameterCount() == 0
        && method.getReturnType() != void.class
        && !Modifier.isStatic(method.getModifiers())
        && (!method.getName().equals(name) || owner.isRecord());
  }
}
