package dev.latchkey.internal.cdi.method;

import dev.latchkey.LockMode;
import dev.latchkey.LockRequest;
import dev.latchkey.Locked;
import dev.latchkey.OnBusy;
import dev.latchkey.internal.config.DurationParser;
import dev.latchkey.internal.config.PropertySource;
import dev.latchkey.internal.util.MessageFormatter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the attributes of one method's {@link Locked}, with errors that name the attribute. */
final class LockedAttributeParser {
  /** Matches {@code ${name}} and {@code ${name:default}}. */
  private static final Pattern PROPERTY_REFERENCE =
      Pattern.compile("\\$\\{([^{}:]*)(?::([^{}]*))?}");

  private final String methodName;
  private final PropertySource properties;

  LockedAttributeParser(String methodName, PropertySource properties) {
    this.methodName = methodName;
    this.properties = properties;
  }

  static IllegalArgumentException createValidationError(
      String methodName, String attribute, String description, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        "@Locked on " + methodName + ", " + attribute + ": " + description, cause);
  }

  /** Runs {@code parser}, and adds the method and {@code attribute} to its error message. */
  <T> T parseAttribute(String attribute, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw createValidationError(methodName, attribute, String.valueOf(e.getMessage()), e);
    }
  }

  /** Returns a request that has the options of {@code locked} and no keys. */
  LockRequest parseOptions(Locked locked) {
    LockRequest request =
        parseAttribute(
            "permits",
            () -> LockRequest.of(List.of()).renew(locked.renew()).permits(locked.permits()));
    request = locked.mode() == LockMode.SHARED ? request.shared() : request;
    request = locked.fair() ? request.fair() : request;
    // Otherwise a duplicate call would wait, and then run.
    request = locked.onBusy() == OnBusy.SKIP ? request.waitFor(Duration.ZERO) : request;
    Function<String, Duration> finite = DurationParser::parseDuration;
    Function<String, Duration> finiteOrForever = DurationParser::parseDurationOrForever;
    request =
        applyDuration("waitFor", locked.waitFor(), finiteOrForever.andThen(request::waitFor))
            .orElse(request);
    request =
        applyDuration("lease", locked.lease(), finite.andThen(request::lease)).orElse(request);
    request =
        applyDuration("maxHold", locked.maxHold(), finiteOrForever.andThen(request::maxHold))
            .orElse(request);
    return applyDuration("holdAtLeast", locked.holdAtLeast(), finite.andThen(request::holdAtLeast))
        .orElse(request);
  }

  /** Returns the supplier of a skipped call's {@code valueType}, or null if a busy key throws. */
  @Nullable Supplier<@Nullable Object> parseBusyFallback(
      List<Locked> annotations, Class<?> valueType) {
    long skipCount = annotations.stream().filter(locked -> locked.onBusy() == OnBusy.SKIP).count();
    if (skipCount == 0) {
      return null;
    } else if (skipCount < annotations.size()) {
      throw createValidationError(
          methodName,
          "onBusy",
          "the annotations disagree: %d of %d have onBusy=SKIP. Give all of them the same value."
              .formatted(skipCount, annotations.size()),
          null);
    } else if (valueType.equals(void.class) || valueType.equals(Void.class)) {
      return () -> null;
    } else if (valueType.equals(Optional.class)) {
      return Optional::empty;
    }
    throw createValidationError(
        methodName,
        "onBusy",
        "a skipped call has no "
            + valueType.getTypeName()
            + " to return. Return void or Optional, or catch LockBusyException.",
        null);
  }

  /** Replaces each property reference in {@code text} with its value. */
  String expandProperties(String text) {
    return PROPERTY_REFERENCE
        .matcher(text)
        .replaceAll(reference -> Matcher.quoteReplacement(resolveReference(reference)));
  }

  /** Returns the result of {@code setter} for {@code text}, or empty if that expands to blank. */
  private Optional<LockRequest> applyDuration(
      String attribute, String text, Function<String, LockRequest> setter) {
    return parseAttribute(
        attribute,
        () -> Optional.of(expandProperties(text)).filter(value -> !value.isBlank()).map(setter));
  }

  private String resolveReference(MatchResult reference) {
    return properties
        .getNonBlankLookup()
        .apply(reference.group(1).strip())
        .map(String::strip)
        .or(() -> Optional.ofNullable(reference.group(2)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the property "
                        + MessageFormatter.quote(reference.group(1))
                        + " is not set. Set it, or give a default as in ${name:default}. A"
                        + " parameter is written without the dollar sign."));
  }
}
