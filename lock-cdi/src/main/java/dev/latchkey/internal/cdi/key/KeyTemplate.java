package dev.latchkey.internal.cdi.key;

import dev.latchkey.LockRequest;
import dev.latchkey.internal.cdi.bytecode.ArgumentPath;
import dev.latchkey.internal.util.MessageFormatter;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A key template, compiled against one method. Argument text is never parsed. Immutable. */
public final class KeyTemplate {
  private static final Pattern TOKEN = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}|[{}]");

  private final String source;

  /**
   * The text before, between and after the placeholders: {@code placeholders.size() + 1} entries.
   */
  private final List<String> literals = new ArrayList<>();

  private final List<KeyPlaceholder> placeholders = new ArrayList<>();

  /**
   * @throws IllegalArgumentException if {@code source} is invalid; the message gives the remedy
   */
  public KeyTemplate(String source, Class<?> beanClass, Method method) {
    this.source = source;
    if (source.isBlank()) {
      throw new IllegalArgumentException("a template is empty. Write one like \"order:{userId}\".");
    }
    StringBuilder literal = new StringBuilder();
    Matcher token = TOKEN.matcher(source);
    int copiedLength = 0;
    while (token.find()) {
      literal.append(source, copiedLength, token.start());
      copiedLength = token.end();
      if (token.group(1) != null) {
        literals.add(literal.toString());
        literal.setLength(0);
        placeholders.add(new KeyPlaceholder(token.group(1), beanClass, method));
      } else if (token.group().length() == 2) {
        literal.append(token.group().charAt(0));
      } else {
        throw new IllegalArgumentException(
            this
                + " has an unmatched brace at index "
                + token.start()
                + ". For a literal brace, double it.");
      }
    }
    literals.add(literal.append(source, copiedLength, source.length()).toString());
    if (placeholders.isEmpty()) {
      rejectSpringExpression(method);
      LockRequest.of(literals);
    }
    if (placeholders.stream().filter(KeyPlaceholder::isCollection).count() > 1) {
      throw createMultipleCollectionsException();
    }
  }

  /** Adds this template's key to {@code keys}, or one for each element of its collection. */
  public void addKeys(@Nullable Object[] arguments, Collection<String> keys) {
    StringBuilder key = new StringBuilder(64).append(literals.getFirst());
    KeyPlaceholder collectionPlaceholder = null;
    Collection<?> elements = List.of();
    int elementOffset = 0;
    for (int i = 0; i < placeholders.size(); i++) {
      KeyPlaceholder placeholder = placeholders.get(i);
      Object value = placeholder.readValue(arguments);
      if (value == null || !KeyFormatter.isCollectionOrArray(value.getClass())) {
        key.append(placeholder.formatValue(value));
      } else if (collectionPlaceholder == null) {
        collectionPlaceholder = placeholder;
        elements =
            value instanceof Collection<?> collection
                ? collection
                : IntStream.range(0, Array.getLength(value))
                    .mapToObj(index -> Array.get(value, index))
                    .toList();
        elementOffset = key.length();
      } else {
        throw createMultipleCollectionsException();
      }
      key.append(literals.get(i + 1));
    }
    if (collectionPlaceholder == null) {
      keys.add(key.toString());
      return;
    }
    String prefix = key.substring(0, elementOffset);
    String suffix = key.substring(elementOffset);
    for (Object element : elements) {
      keys.add(prefix + collectionPlaceholder.formatValue(element) + suffix);
    }
  }

  /** Returns whether both templates produce the same keys for all arguments of one method. */
  public boolean producesSameKeysAs(KeyTemplate other) {
    return hasSameLiteralsAs(other)
        && IntStream.range(0, placeholders.size())
            .allMatch(i -> placeholders.get(i).readsSameValueAs(other.placeholders.get(i)));
  }

  /** Returns whether the templates are equal once their placeholders are erased. */
  public boolean hasSameLiteralsAs(KeyTemplate other) {
    return literals.equals(other.literals);
  }

  /** Returns the argument or property that each placeholder reads, in template order. */
  public List<ArgumentPath> getArgumentPaths() {
    return placeholders.stream().map(KeyPlaceholder::getArgumentPath).toList();
  }

  @Override
  public String toString() {
    return MessageFormatter.quote(source);
  }

  /** Spring's {@code #name} syntax is literal text here, so all callers would share one key. */
  private void rejectSpringExpression(Method method) {
    for (Parameter parameter : method.getParameters()) {
      if (Pattern.compile("#" + Pattern.quote(parameter.getName()) + "\\b")
          .matcher(source)
          .find()) {
        throw new IllegalArgumentException(
            this
                + " is literal text, the same for all callers. To use the argument, write {"
                + parameter.getName()
                + "}.");
      }
    }
  }

  private IllegalArgumentException createMultipleCollectionsException() {
    return new IllegalArgumentException(
        this + " has more than one collection. Give each its own template.");
  }
}
