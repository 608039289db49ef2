package dev.latchkey.bench.availability;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Formats trials as a Markdown table. A cell has the range of an event's trials. */
final class AvailabilityTable {
  static final String HEADER =
      "| Event | No grant s: Latchkey | `RLock` | Failed calls, default wait / wait 0: Latchkey"
          + " | `RLock` | Locks lost of "
          + LibraryLoad.HELD_LOCK_COUNT
          + ": Latchkey | `RLock` | Not ready s: Latchkey |\n"
          + "|---|--:|--:|--:|--:|--:|--:|--:|";

  private AvailabilityTable() {}

  static String formatRow(Event event, List<Trial> trials) {
    List<LibraryResult> latchkey = trials.stream().map(Trial::latchkey).toList();
    List<LibraryResult> redisson = trials.stream().map(Trial::redisson).toList();
    List<String> cells =
        List.of(
            event.getTitle(),
            formatGap(event, latchkey),
            formatGap(event, redisson),
            formatFailures(latchkey),
            formatFailures(redisson),
            formatRange(latchkey, "%.0f", LibraryResult::lostLockCount),
            formatRange(redisson, "%.0f", LibraryResult::lostLockCount),
            formatRange(latchkey, "%.1f", LibraryResult::unreadySeconds));
    return "| " + String.join(" | ", cells) + " |";
  }

  private static String formatGap(Event event, List<LibraryResult> results) {
    String gap = formatRange(results, "%.1f", LibraryResult::gapSeconds);
    return event.isCrash()
        ? gap + " (" + formatRange(results, "%.1f", LibraryResult::gapAfterPromotionSeconds) + ")"
        : gap;
  }

  private static String formatFailures(List<LibraryResult> results) {
    return formatRange(results, "%.0f", LibraryResult::defaultWaitFailureCount)
        + " / "
        + formatRange(results, "%.0f", LibraryResult::zeroWaitFailureCount);
  }

  private static String formatRange(
      List<LibraryResult> results, String format, ToDoubleFunction<LibraryResult> metric) {
    DoubleSummaryStatistics range = results.stream().mapToDouble(metric).summaryStatistics();
    String minimum = formatValue(format, range.getMin());
    String maximum = formatValue(format, range.getMax());
    return minimum.equals(maximum) ? minimum : minimum + " to " + maximum;
  }

  private static String formatValue(String format, double value) {
    return Double.isInfinite(value) ? "not recovered" : String.format(Locale.ROOT, format, value);
  }
}
