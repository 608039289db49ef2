package dev.latchkey.internal.cdi.key;

import dev.latchkey.internal.cdi.bytecode.DataFlow;
import dev.latchkey.internal.cdi.bytecode.Instructions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Recognizes the JDK methods whose result depends on more than their operands. */
final class NondeterministicCalls {
  static final String IDENTITY = "an identity hash code";
  static final String TIME_ZONE = "the default time zone";
  private static final String LOCALE = "the default locale";

  /**
   * @param calls matches a prefix of {@link Instructions#formatCall}
   */
  private record Rule(String dependency, Pattern calls) {
    Rule(String dependency, String... alternatives) {
      this(dependency, Pattern.compile("java/(" + String.join("|", alternatives) + ")"));
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule(IDENTITY, "lang/System\\.identityHashCode", "util/Objects\\.toIdentityString"),
          new Rule(
              "the clock",
              "lang/System\\.(currentTimeMillis|nanoTime)",
              "time/.*\\.now\\(",
              "time/(Clock|InstantSource)\\.(instant|millis)",
              "util/Date\\.<init>\\(\\)"),
          new Rule(
              "random numbers",
              "[\\w/]*Random\\w*\\.",
              "lang/(Strict)?Math\\.random",
              "util/UUID\\.randomUUID",
              "util/Collections\\.shuffle"),
          new Rule(
              "mutable state",
              "util/concurrent/atomic/",
              "lang/(\\w*ThreadLocal|ScopedValue)\\.(get|orElse)",
              "lang/Thread\\.currentThread"),
          new Rule(
              "the process environment",
              "lang/System\\.(getProperty|getenv|lineSeparator)",
              "lang/(Integer\\.getInteger|Long\\.getLong|Boolean\\.getBoolean|Runtime\\.|ProcessHandle\\.)",
              "net/InetAddress\\.getLocalHost"),
          new Rule(
              TIME_ZONE,
              "time/(ZoneId|Clock)\\.systemDefault",
              "util/TimeZone\\.getDefault",
              "(util|sql)/(Date|Time|Timestamp)\\.(toString|toLocal|valueOf|get(?!Time\\(|Nanos))",
              "util/(Calendar\\.getInstance|GregorianCalendar\\.<init>)(?!.*TimeZone)"),
          new Rule(
              "the default charset",
              "nio/charset/Charset\\.defaultCharset",
              "lang/String\\.(getBytes\\(\\)|<init>\\(\\[B(II)?\\))",
              "io/ByteArrayOutputStream\\.toString\\(\\)",
              "net/URL(En|De)coder\\.\\w+\\(Ljava/lang/String;\\)"),
          new Rule(
              LOCALE,
              "util/Locale\\.getDefault",
              "lang/String\\.to(Upper|Lower)Case\\(\\)",
              "text/(\\w+Format(Symbols)?\\.(<init>|get\\w*Instance)|Collator\\.getInstance)(?!.*(Locale|Symbols);.*\\))",
              "util/(\\w+\\.(getDisplay\\w+|getSymbol)\\(\\)|(Formatter\\.<init>|ResourceBundle\\.getBundle)(?!.*Locale;))",
              "time/format/DateTimeFormatter\\.ofLocalized"));

  /** Format specifiers that no locale affects. Hexadecimal digits have one upper case. */
  private static final Pattern NEUTRAL_SPECIFIER = Pattern.compile("%[-#0-9$<.]*[sbcoxX%]");

  /** Quoted text, and the date pattern letters that print ASCII digits or an offset. */
  private static final Pattern NEUTRAL_DATE_PATTERN =
      Pattern.compile(
          "('[^']*'|[^a-zA-Z']|[uyDdHhKkmsSAnNVXx]|[MLQq]{1,2}+(?![MLQq])|Z{1,3}+(?!Z))*+");

  private static final Pattern HEXADECIMAL_TEXT =
      Pattern.compile(
          "java/(lang/\\w+\\.toHexString|util/(UUID\\.toString|HexFormat\\.\\w+))\\(.*");

  /** The descriptors of the types that {@code MessageFormat} may pass to a number format. */
  private static final Pattern NUMERIC_TYPE =
      Pattern.compile("[BSIJFD]|Ljava/(lang/(Object|Number|Byte|Short|Integer|Long)|math/\\w+);");

  private NondeterministicCalls() {}

  /** Returns a description of the hidden input of {@code instruction}, with the method's name. */
  static Optional<String> findDependency(DataFlow flow, AbstractInsnNode instruction) {
    MethodInsnNode call = Instructions.findCall(instruction).orElse(null);
    if (call == null || isExempt(flow, instruction, call)) {
      return Optional.empty();
    }
    String signature = Instructions.formatCall(call);
    return RULES.stream()
        .filter(rule -> rule.calls().matcher(signature).lookingAt())
        .map(Rule::dependency)
        .findFirst()
        .or(
            () ->
                hasLocalizedPattern(flow, instruction, signature)
                    ? Optional.of(LOCALE)
                    : Optional.empty())
        .map(
            dependency -> dependency + " (" + call.owner.replace('/', '.') + "." + call.name + ")");
  }

  private static boolean isExempt(
      DataFlow flow, AbstractInsnNode instruction, MethodInsnNode call) {
    if (call.owner.equals("java/lang/ThreadLocal")) {
      // A reusable buffer carries no state from one call to the next.
      return instruction.getNext() instanceof TypeInsnNode cast
          && cast.desc.matches("java/lang/StringBuilder|\\[[BC]");
    }
    Set<AbstractInsnNode> receivers = flow.findSources(instruction, 0);
    return call.name.matches("to(Upper|Lower)Case")
        && !receivers.isEmpty()
        && receivers.stream()
            .map(Instructions::formatCall)
            .allMatch(HEXADECIMAL_TEXT.asMatchPredicate());
  }

  private static boolean hasLocalizedPattern(
      DataFlow flow, AbstractInsnNode call, String signature) {
    if (signature.matches("java/lang/String\\.(formatted|format\\(Ljava/lang/String;).*")) {
      return !allPatternsMatch(
          flow, call, pattern -> !NEUTRAL_SPECIFIER.matcher(pattern).replaceAll("").contains("%"));
    } else if (signature.startsWith(
        "java/time/format/DateTimeFormatter.ofPattern(Ljava/lang/String;)")) {
      return !allPatternsMatch(flow, call, NEUTRAL_DATE_PATTERN.asMatchPredicate())
          && flow.findUses(call).stream()
              .noneMatch(use -> Instructions.formatCall(use).contains(".withLocale("));
    }
    return signature.startsWith("java/text/MessageFormat.format(Ljava/lang/String;")
        && ImplicitCalls.expandVarargs(flow, flow.findSources(call, 1)).stream()
            .map(source -> Instructions.getResultType(source).getDescriptor())
            .anyMatch(NUMERIC_TYPE.asMatchPredicate());
  }

  /** A pattern that is not a constant cannot be checked, and does not match. */
  private static boolean allPatternsMatch(
      DataFlow flow, AbstractInsnNode call, Predicate<String> predicate) {
    return flow.findSources(call, 0).stream()
        .allMatch(
            source ->
                source instanceof LdcInsnNode constant
                    && constant.cst instanceof String pattern
                    && predicate.test(pattern));
  }
}
