package dev.latchkey.bench.report;

import com.google.gson.annotations.SerializedName;
import dev.latchkey.bench.load.Metric;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All measurements of one row. The serialized names are those in result files, and must not change.
 *
 * @param conditions a description of the machine and the timing
 */
public record RowResult(
    @SerializedName("row") String rowName,
    String title,
    String conditions,
    List<Trial> trials,
    List<Failure> failures) {
  /** One successful repeat of one variant. */
  public record Trial(
      @SerializedName("contender") Variant variant,
      @SerializedName("figures") Map<Metric, Double> values) {}

  /** A repeat that threw an exception. */
  public record Failure(@SerializedName("contender") Variant variant, String reason) {}

  /** Excludes a variant with any failed repeat, because its remaining repeats are biased. */
  List<Variant> getSuccessfulVariants() {
    return trials.stream()
        .map(Trial::variant)
        .distinct()
        .filter(variant -> !hasFailure(variant))
        .sorted()
        .toList();
  }

  Optional<MetricSummary> summarizeMetric(Variant variant, Metric metric) {
    double[] values =
        trials.stream()
            .filter(trial -> trial.variant() == variant)
            .flatMap(trial -> Optional.ofNullable(trial.values().get(metric)).stream())
            .mapToDouble(Double::doubleValue)
            .toArray();
    return values.length == 0 || hasFailure(variant)
        ? Optional.empty()
        : Optional.of(MetricSummary.of(values));
  }

  Optional<Double> computeMedian(Variant variant, Metric metric) {
    return summarizeMetric(variant, metric).map(MetricSummary::median);
  }

  private boolean hasFailure(Variant variant) {
    return failures.stream().anyMatch(failure -> failure.variant() == variant);
  }
}
