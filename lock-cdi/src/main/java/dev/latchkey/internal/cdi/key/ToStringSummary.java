package dev.latchkey.internal.cdi.key;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link ToStringAnalyzer} for one class. It refers to no class, so that it can be
 * cached under a weak key.
 *
 * @param violation why the class is rejected, as a relative clause; null if it is accepted
 * @param inputFields the fields that determine the text
 * @param printedFields the fields whose own {@code toString()} is part of the text
 * @param hashedFields the fields whose {@code hashCode()} is part of the text
 * @param callsLibrary whether part of the text comes from code that was not analyzed
 */
record ToStringSummary(
    @Nullable String violation,
    Set<String> inputFields,
    Set<String> printedFields,
    Set<String> hashedFields,
    boolean callsLibrary) {
  static ToStringSummary ofViolation(String violation) {
    return new ToStringSummary(violation, Set.of(), Set.of(), Set.of(), false);
  }
}
