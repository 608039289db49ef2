package dev.latchkey.bench.report;

import dev.latchkey.bench.load.Metric;
import dev.latchkey.bench.report.Target.Evaluation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Formats results as Markdown tables. */
public final class MarkdownReport {
  /** A higher {@link Metric#JIT_PERCENT} is reported as an incomplete warm-up. */
  private static final double MAX_JIT_PERCENT = 25;

  private MarkdownReport() {}

  /** Returns a table of the median of each metric, with the range of the first metric. */
  public static String formatMetrics(RowResult result) {
    StringBuilder text = new StringBuilder("### " + result.title() + "\n\n");
    List<Variant> variants = result.getSuccessfulVariants();
    List<Metric> metrics =
        Arrays.stream(Metric.values())
            .filter(
                metric ->
                    variants.stream()
                        .anyMatch(variant -> result.computeMedian(variant, metric).isPresent()))
            .toList();
    if (!metrics.isEmpty()) {
      List<String> headings = new ArrayList<>(metrics.stream().map(Metric::getHeading).toList());
      headings.add(1, "Range");
      text.append(formatLine("", headings)).append("|---|" + "--:|".repeat(headings.size()) + "\n");
      for (Variant variant : variants) {
        List<String> cells = new ArrayList<>();
        for (Metric metric : metrics) {
          cells.add(result.computeMedian(variant, metric).map(metric::formatValue).orElse(""));
        }
        cells.add(
            1,
            formatRange(result.summarizeMetric(variant, metrics.getFirst()), metrics.getFirst()));
        text.append(formatLine(variant.getLabel(), cells));
      }
    }
    variants.stream()
        .filter(
            variant ->
                result.computeMedian(variant, Metric.JIT_PERCENT).orElse(0.0) > MAX_JIT_PERCENT)
        .map(Variant::getLabel)
        .forEach(
            label ->
                text.append("\n**" + label + ": incomplete warm-up.** Increase `--warm-up`.\n"));
    result.failures().stream()
        .map(failure -> failure.variant().getLabel())
        .distinct()
        .forEach(label -> text.append("\n**" + label + " failed.**\n"));
    return text.toString();
  }

  /** Returns one table of all evaluated targets, or an empty string if the rows have none. */
  public static String formatTargets(
      List<RowResult> results, Function<RowResult, List<Target>> targetLookup) {
    String lines =
        results.stream()
            .map(result -> formatTargetLines(result, targetLookup.apply(result)))
            .collect(Collectors.joining());
    return lines.isEmpty()
        ? ""
        : "| Workload | Target | Measured | Status | Stretch goal |\n|---|---|---|---|---|\n"
            + lines;
  }

  private static String formatTargetLines(RowResult result, List<Target> targets) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      if (target.required()) {
        Evaluation evaluation = target.evaluateResult(result);
        // A stretch goal is printed on the line of the required target that precedes it.
        boolean hasStretchGoal = i + 1 < targets.size() && !targets.get(i + 1).required();
        lines.append(
            formatLine(
                lines.isEmpty() ? result.title() : "",
                List.of(
                    target.formatDescription(),
                    evaluation.measuredText(),
                    switch (evaluation.status()) {
                      case MET -> "met";
                      case MISSED -> "**missed**";
                      case NOT_EVALUATED -> "not evaluated";
                    },
                    hasStretchGoal ? formatStretchGoal(targets.get(i + 1), result) : "")));
      }
    }
    return lines.toString();
  }

  private static String formatStretchGoal(Target goal, RowResult result) {
    Evaluation evaluation = goal.evaluateResult(result);
    return goal.formatDescription()
        + switch (evaluation.status()) {
          case MET -> ": met";
          case MISSED -> ": missed, at " + evaluation.measuredText();
          case NOT_EVALUATED -> "";
        };
  }

  private static String formatRange(Optional<MetricSummary> summary, Metric metric) {
    return summary
        .map(range -> metric.formatValue(range.min()) + " to " + metric.formatValue(range.max()))
        .orElse("");
  }

  private static String formatLine(String firstCell, List<String> otherCells) {
    return "| " + firstCell + " | " + String.join(" | ", otherCells) + " |\n";
  }
}
