package dev.latchkey.bench.report;

import org.apache.commons.math3.stat.StatUtils;

/** The minimum, median and maximum of one metric over all repeats. */
record MetricSummary(double min, double median, double max) {
  static MetricSummary of(double... values) {
    return new MetricSummary(
        StatUtils.min(values), StatUtils.percentile(values, 50), StatUtils.max(values));
  }
}
