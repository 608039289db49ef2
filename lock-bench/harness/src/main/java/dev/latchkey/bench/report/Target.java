package dev.latchkey.bench.report;

import dev.latchkey.bench.load.Metric;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A bound on the median of one metric of a Latchkey variant.
 *
 * @param isLowerBound true if the value must be at least {@code bound}, false if it must be below
 * @param baselines the variants to compare with, of which the one with the best median is used
 * @param required false for a stretch goal
 */
public record Target(
    Variant variant,
    Metric metric,
    boolean isLowerBound,
    double bound,
    Comparison comparison,
    List<Variant> baselines,
    boolean required) {
  /** Whether the bound applies to the median, or to its ratio to or difference from a baseline. */
  public enum Comparison {
    ABSOLUTE,
    RATIO,
    DIFFERENCE
  }

  enum Status {
    MET,
    MISSED,
    NOT_EVALUATED
  }

  record Evaluation(Status status, String measuredText) {}

  public static Target expectAtLeast(double bound, Metric metric) {
    return new Target(Variant.LATCHKEY, metric, true, bound, Comparison.ABSOLUTE, List.of(), true);
  }

  public static Target expectBelow(double bound, Metric metric) {
    return new Target(Variant.LATCHKEY, metric, false, bound, Comparison.ABSOLUTE, List.of(), true);
  }

  public Target asRatioTo(Variant... baselines) {
    return withComparison(Comparison.RATIO, List.of(baselines));
  }

  /** Leaves the baselines empty, for the row to supply through {@link #resolveBaselines}. */
  public Target asRatioToBestPeer() {
    return asRatioTo();
  }

  public Target asDifferenceFrom(Variant baseline) {
    return withComparison(Comparison.DIFFERENCE, List.of(baseline));
  }

  public Target asStretchGoal() {
    return new Target(variant, metric, isLowerBound, bound, comparison, baselines, false);
  }

  public Target withVariant(Variant newVariant) {
    return new Target(newVariant, metric, isLowerBound, bound, comparison, baselines, required);
  }

  /** Sets {@code rowPeers} as the baselines of an {@link #asRatioToBestPeer} target. */
  public Target resolveBaselines(List<Variant> rowPeers) {
    return comparison == Comparison.RATIO && baselines.isEmpty()
        ? withComparison(comparison, rowPeers)
        : this;
  }

  String formatDescription() {
    String baselineText =
        switch (comparison) {
          case ABSOLUTE -> "";
          case RATIO ->
              "x " + (baselines.size() == 1 ? baselines.getFirst().getLabel() : "the best peer");
          case DIFFERENCE -> " over " + baselines.getFirst().getLabel();
        };
    return (variant == Variant.LATCHKEY ? "" : variant.getLabel() + ": ")
        + metric.getHeading()
        + (isLowerBound ? " at least " : " below ")
        + new DecimalFormat("#,##0.##", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(bound)
        + baselineText;
  }

  /** Returns {@code NOT_EVALUATED} if any baseline has no result, since it could be the best. */
  Evaluation evaluateResult(RowResult result) {
    List<String> missingLabels =
        Stream.concat(Stream.of(variant), baselines.stream())
            .filter(candidate -> result.computeMedian(candidate, metric).isEmpty())
            .map(Variant::getLabel)
            .toList();
    if (!missingLabels.isEmpty()) {
      return new Evaluation(
          Status.NOT_EVALUATED, "no result for " + String.join("; ", missingLabels));
    }
    double value = getMedian(result, variant);
    if (comparison == Comparison.ABSOLUTE) {
      return evaluateValue(value, metric.formatValue(value));
    }
    Comparator<Variant> byMedian =
        Comparator.comparingDouble(baseline -> getMedian(result, baseline));
    Variant bestBaseline =
        baselines.stream().max(isLowerBound ? byMedian : byMedian.reversed()).orElseThrow();
    double baselineValue = getMedian(result, bestBaseline);
    if (comparison == Comparison.DIFFERENCE) {
      return evaluateValue(value - baselineValue, metric.formatValue(value - baselineValue));
    }
    double ratio = value / baselineValue;
    return evaluateValue(
        ratio, String.format(Locale.ROOT, "%.2fx %s", ratio, bestBaseline.getLabel()));
  }

  private Target withComparison(Comparison newComparison, List<Variant> newBaselines) {
    return new Target(variant, metric, isLowerBound, bound, newComparison, newBaselines, required);
  }

  private double getMedian(RowResult result, Variant measuredVariant) {
    return result.computeMedian(measuredVariant, metric).orElseThrow();
  }

  private Evaluation evaluateValue(double value, String measuredText) {
    boolean met = isLowerBound ? value >= bound : value < bound;
    return new Evaluation(met ? Status.MET : Status.MISSED, measuredText);
  }
}
