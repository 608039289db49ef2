package dev.latchkey.bench.report;

import static dev.latchkey.bench.load.Metric.RATE;
import static dev.latchkey.bench.load.Metric.REDIS_CPU_MICROS;
import static dev.latchkey.bench.report.Target.Status.MET;
import static dev.latchkey.bench.report.Target.Status.MISSED;
import static dev.latchkey.bench.report.Target.Status.NOT_EVALUATED;
import static dev.latchkey.bench.report.Variant.JEDIS;
import static dev.latchkey.bench.report.Variant.LATCHKEY;
import static dev.latchkey.bench.report.Variant.REDISSON;
import static dev.latchkey.bench.report.Variant.SPRING;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.latchkey.bench.report.RowResult.Failure;
import dev.latchkey.bench.report.RowResult.Trial;
import dev.latchkey.bench.report.Target.Evaluation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final List<Trial> TRIALS =
      List.of(
          createTrial(LATCHKEY, 900, 5),
          createTrial(LATCHKEY, 100, 5),
          createTrial(LATCHKEY, 200, 5),
          createTrial(REDISSON, 40, 10),
          createTrial(REDISSON, 60, 10),
          createTrial(JEDIS, 400, 20));
  private static final RowResult RESULT = new RowResult("row", "A < B", "", TRIALS, List.of());

  @Test
  void comparesMediansInsteadOfMeans() {
    assertThat(Target.expectAtLeast(4, RATE).asRatioTo(REDISSON).evaluateResult(RESULT))
        .isEqualTo(new Evaluation(MET, "4.00x Redisson"));
    assertThat(MarkdownReport.formatMetrics(RESULT))
        .contains("| Latchkey | 200 | 100 to 900 | 5.0 |");
  }

  @Test
  void selectsBaselineWithHighestRateOrLowestCost() {
    assertThat(Target.expectAtLeast(1.2, RATE).asRatioTo(REDISSON, JEDIS).evaluateResult(RESULT))
        .isEqualTo(new Evaluation(MISSED, "0.50x Jedis SET NX"));
    assertThat(
            Target.expectBelow(0.33, REDIS_CPU_MICROS)
                .asRatioTo(REDISSON, JEDIS)
                .evaluateResult(RESULT))
        .isEqualTo(new Evaluation(MISSED, "0.50x Redisson"));
  }

  @Test
  void evaluatesDifferenceAndAbsoluteBounds() {
    assertThat(Target.expectBelow(100, RATE).asDifferenceFrom(REDISSON).evaluateResult(RESULT))
        .isEqualTo(new Evaluation(MISSED, "150"));
    assertThat(Target.expectBelow(6, REDIS_CPU_MICROS).evaluateResult(RESULT))
        .isEqualTo(new Evaluation(MET, "5.0"));
  }

  @Test
  void skipsEvaluationIfBaselineHasNoResult() {
    assertThat(
            Target.expectAtLeast(1, RATE)
                .asRatioTo(REDISSON, SPRING)
                .evaluateResult(RESULT)
                .status())
        .isEqualTo(NOT_EVALUATED);
  }

  @Test
  void excludesVariantWithFailedRepeat() {
    RowResult failedResult =
        new RowResult("row", "", "", TRIALS, List.of(new Failure(LATCHKEY, "timeout")));
    assertThat(Target.expectAtLeast(1, RATE).evaluateResult(failedResult).status())
        .isEqualTo(NOT_EVALUATED);
    assertThat(MarkdownReport.formatMetrics(failedResult))
        .contains("Latchkey failed")
        .doesNotContain("| Latchkey |");
  }

  @Test
  void replacesEntireRowWithResultFromLaterFile(@TempDir Path directory) throws IOException {
    RowResult laterResult =
        new RowResult("row", "", "", List.of(createTrial(LATCHKEY, 1, 1)), List.of());
    ResultFiles.writeResults(directory.resolve("first"), List.of(RESULT));
    ResultFiles.writeResults(directory.resolve("second"), List.of(laterResult));
    assertThat(
            ResultFiles.readResults(
                List.of(directory.resolve("first"), directory.resolve("second"))))
        .containsExactly(laterResult);
  }

  @Test
  void highlightsOnlyFasterPeersInChart() {
    List<String> lines = SvgChart.renderResults(List.of(RESULT)).lines().toList();
    assertThat(lines).anyMatch(line -> line.contains(">A &lt; B<"));
    assertThat(lines)
        .filteredOn(line -> line.contains(SvgChart.FASTER_PEER_COLOR))
        .anyMatch(line -> line.contains("Jedis"))
        .noneMatch(line -> line.contains("Redisson"));
  }

  @Test
  void preservesResultFileFormat(@TempDir Path directory) throws IOException {
    String json =
        """
        [{"row": "single", "title": "1 thread", "conditions": "Java 21",
          "trials": [{"contender": "LATCHKEY", "figures": {
            "RATE": 1, "CALL_MICROS": 2, "P50": 3, "P99": 4, "WAIT_P99": 5, "BUSY": 6,
            "SMALLER_SHARE": 7, "ALLOCATED": 8, "REDIS_CPU": 9, "COMMANDS": 10, "WAITS": 11,
            "PING": 12, "ROUND_TRIPS": 13, "RELAY_CPU": 14, "HEAP": 15, "LOST": 16, "JIT": 17}}],
          "failures": [{"contender": "JEDIS", "reason": "timeout"}]}]
        """;
    Path file = Files.writeString(directory.resolve("results.json"), json);
    ResultFiles.writeResults(file, ResultFiles.readResults(List.of(file)));
    assertThat(JsonParser.parseString(Files.readString(file)))
        .isEqualTo(JsonParser.parseString(json));
  }

  private static Trial createTrial(Variant variant, double rate, double redisCpuMicros) {
    return new Trial(variant, Map.of(RATE, rate, REDIS_CPU_MICROS, redisCpuMicros));
  }
}
