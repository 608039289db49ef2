package dev.latchkey.bench.report;

import dev.latchkey.bench.load.Metric;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * A two-column bar chart of the rows that compare Latchkey with a peer. Each row is one group of
 * bars with its own scale. Coordinates and sizes are in pixels.
 */
public final class SvgChart {
  // An embedded image cannot detect the page's theme, so these contrast with both white and black.
  private static final String TEXT_COLOR = "#737b85";
  private static final String LATCHKEY_COLOR = "#2a7fdb";
  private static final String PEER_COLOR = "#8b939d";
  private static final String RANGE_COLOR = "#555d66";
  static final String FASTER_PEER_COLOR = "#cc6a14";

  private static final int COLUMN_WIDTH = 450;
  private static final int LABEL_WIDTH = 120;
  private static final int MAX_BAR_WIDTH = 240;
  private static final int LINE_HEIGHT = 18;

  private final StringBuilder elements = new StringBuilder();

  private SvgChart() {}

  /**
   * Returns the SVG document.
   *
   * @throws IllegalArgumentException if no row compares Latchkey with a peer
   */
  public static String renderResults(List<RowResult> results) {
    List<RowResult> rows =
        results.stream()
            .filter(row -> row.getSuccessfulVariants().stream().anyMatch(Variant::isLatchkey))
            .filter(row -> row.getSuccessfulVariants().stream().anyMatch(Variant::isPeer))
            .toList();
    if (rows.isEmpty()) {
      throw new IllegalArgumentException(
          "--chart requires a row with results for both Latchkey and a peer.");
    }
    return new SvgChart().renderDocument(rows);
  }

  private String renderDocument(List<RowResult> rows) {
    appendText(8, 20, TEXT_COLOR, "bold", "Lock-and-unlock cycles per second: longer is better");
    appendText(
        8, 38, TEXT_COLOR, "normal", "Medians, with a line from the slowest run to the fastest.");
    appendText(
        COLUMN_WIDTH + 8,
        38,
        TEXT_COLOR,
        "normal",
        "Each group has its own scale. Orange: a peer is faster.");
    int top = 70;
    for (int i = 0; i < rows.size(); i += 2) {
      int leftBottom = appendBarGroup(rows.get(i), 8, top);
      int rightBottom =
          i + 1 < rows.size() ? appendBarGroup(rows.get(i + 1), COLUMN_WIDTH + 8, top) : top;
      top = Math.max(leftBottom, rightBottom) + 2 * LINE_HEIGHT;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
        role="img" font-family="system-ui, sans-serif" font-size="13">
        <title>Cycles per second of Latchkey and its peers</title>
        %3$s</svg>
        """,
        2 * COLUMN_WIDTH,
        top - LINE_HEIGHT,
        elements);
  }

  /** Returns the y coordinate of the group's last text baseline. */
  private int appendBarGroup(RowResult row, int x, int top) {
    appendText(x, top, TEXT_COLOR, "bold", row.title());
    List<Variant> variants = row.getSuccessfulVariants();
    double scale =
        MAX_BAR_WIDTH
            / variants.stream()
                .mapToDouble(variant -> summarizeRate(row, variant).max())
                .max()
                .orElseThrow();
    double bestLatchkeyRate =
        variants.stream()
            .filter(Variant::isLatchkey)
            .map(variant -> summarizeRate(row, variant).median())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    int barX = x + LABEL_WIDTH;
    int y = top;
    for (Variant variant : variants) {
      y += LINE_HEIGHT;
      MetricSummary rate = summarizeRate(row, variant);
      String peerColor = rate.median() > bestLatchkeyRate ? FASTER_PEER_COLOR : PEER_COLOR;
      String barColor = variant.isLatchkey() ? LATCHKEY_COLOR : peerColor;
      String textColor = barColor.equals(PEER_COLOR) ? TEXT_COLOR : barColor;
      appendText(x, y, textColor, "normal", variant.getLabel());
      appendRectangle(barX, y - 11, Math.max(1, rate.median() * scale), 13, barColor);
      appendRectangle(
          barX + rate.min() * scale, y - 5.5, (rate.max() - rate.min()) * scale, 2, RANGE_COLOR);
      appendText(
          barX + rate.max() * scale + 6,
          y,
          textColor,
          "normal",
          Metric.RATE.formatValue(rate.median()));
    }
    return y;
  }

  private void appendRectangle(double x, double y, double width, int height, String color) {
    appendElement(
        "<rect x='%.1f' y='%.1f' width='%.1f' height='%d' fill='%s'/>", x, y, width, height, color);
  }

  private void appendText(double x, int y, String color, String fontWeight, String text) {
    appendElement(
        "<text x='%.1f' y='%d' fill='%s' font-weight='%s'>%s</text>",
        x, y, color, fontWeight, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private void appendElement(String format, Object... arguments) {
    elements.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }

  private static MetricSummary summarizeRate(RowResult row, Variant variant) {
    return row.summarizeMetric(variant, Metric.RATE).orElseThrow();
  }
}
