package dev.latchkey.internal.cdi.method;

import static dev.latchkey.internal.cdi.method.LockedAttributeParser.createValidationError;

import dev.latchkey.LockMode;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import dev.latchkey.internal.cdi.key.KeyTemplate;
import dev.latchkey.internal.engine.LockEngine;
import dev.latchkey.internal.engine.MultiKeyRequest;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@link Locked} annotation, compiled against a method and the configuration. Immutable. */
final class LockDefinition {
  private final String methodName;
  private final LockEngine engine;
  private final int permits;
  private final boolean shared;
  private final List<String> templateTexts;
  private final List<KeyTemplate> templates;

  /** One for each template, because statistics are recorded per template. */
  private final List<Function<List<String>, MultiKeyRequest>> requestFactories;

  /**
   * @throws IllegalArgumentException naming the method, the attribute and the remedy
   */
  LockDefinition(
      Locked locked,
      Class<?> beanClass,
      Method method,
      Function<String, LockEngine> engineLookup,
      LockedAttributeParser parser) {
    this.methodName = LockedMethod.formatMethodName(beanClass, method);
    this.permits = locked.permits();
    this.shared = locked.mode() == LockMode.SHARED;
    if (locked.key().length == 0) {
      throw createValidationError(
          methodName,
          "key",
          "the list of templates is empty. Write one like \"order:{userId}\".",
          null);
    }
    this.templateTexts =
        parser.parseAttribute(
            "key", () -> Arrays.stream(locked.key()).map(parser::expandProperties).toList());
    this.templates =
        parser.parseAttribute(
            "key",
            () ->
                templateTexts.stream()
                    .map(text -> new KeyTemplate(text, beanClass, method))
                    .toList());
    LockRequest options = parser.parseOptions(locked);
    this.engine =
        parser.parseAttribute(
            "manager", () -> engineLookup.apply(parser.expandProperties(locked.manager()).strip()));
    this.requestFactories =
        parser.parseAttribute(
            "mode, permits, fair or holdAtLeast",
            () ->
                templateTexts.stream()
                    .map(text -> engine.compileRequest(options.template(text), methodName))
                    .toList());
  }

  /**
   * @throws IllegalArgumentException if one of {@code arguments} cannot be part of a key
   */
  MultiKeyRequest createRequest(@Nullable Object[] arguments) {
    MultiKeyRequest request = createTemplateRequest(0, arguments);
    for (int i = 1; i < templates.size(); i++) {
      MultiKeyRequest templateRequest = createTemplateRequest(i, arguments);
      try {
        request = request.merge(templateRequest);
      } catch (IllegalArgumentException e) {
        throw createKeyError(templates.toString(), e);
      }
    }
    return request;
  }

  /**
   * @throws IllegalArgumentException if this and {@code other} always request one key with
   *     different {@code permits}
   */
  void validatePermitsMatch(LockDefinition other) {
    if (permits == other.permits || !engine.equals(other.engine)) {
      return;
    }
    for (KeyTemplate template : templates) {
      if (other.templates.stream().anyMatch(template::producesSameKeysAs)) {
        throw createValidationError(
            methodName,
            "permits",
            "%s has permits=%d in one annotation and permits=%d in another. Give both the same number."
                .formatted(template, permits, other.permits),
            null);
      }
    }
  }

  List<KeyDefinition> getKeyDefinitions() {
    return templateTexts.stream()
        .map(text -> new KeyDefinition(engine, text, shared, permits))
        .toList();
  }

  private MultiKeyRequest createTemplateRequest(int templateIndex, @Nullable Object[] arguments) {
    List<String> keys = new ArrayList<>(1);
    try {
      templates.get(templateIndex).addKeys(arguments, keys);
      return requestFactories.get(templateIndex).apply(LockRequest.of(keys).getKeys());
    } catch (IllegalArgumentException e) {
      throw createKeyError(templates.get(templateIndex).toString(), e);
    }
  }

  private IllegalArgumentException createKeyError(String template, IllegalArgumentException cause) {
    return createValidationError(
        methodName, "key " + template, String.valueOf(cause.getMessage()), cause);
  }
}
