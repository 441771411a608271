package dev.isinglass.bench;

import dev.isinglass.bench.Figures.Summary;
import java.util.List;

/// The README's chart: for each suite, bars for its geometric means, with and without the page
/// cache, and its worst ratio.
final class Chart {
  private static final int LEFT = 130;
  private static final int WIDTH = 330;
  private static final int TOP = 50;
  private static final int SUITE_HEIGHT = 62;

  private Chart() {}

  static String draw(List<Summary> suites) {
    double scale =
        WIDTH / suites.stream().mapToDouble(suite -> suite.worst().ratio()).reduce(1, Math::max);
    int bottom = TOP + SUITE_HEIGHT * suites.size();
    long even = LEFT + Math.round(scale);
    StringBuilder svg =
        new StringBuilder(
            """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 %1$d" width="800" role="img" aria-labelledby="title" font-family="system-ui, sans-serif" font-size="13" fill="#1f2933">
            <title id="title">Time of Isinglass divided by time of DuckDB; shorter is better</title>
            <rect width="800" height="%1$d" rx="8" fill="#fff"/>
            <text x="16" y="28" font-size="15" font-weight="600">Our time divided by DuckDB's (shorter is better)</text>
            <path d="M%2$d 44V%3$d" stroke="#7b8794" stroke-dasharray="4 3"/>
            <text x="%2$d" y="%4$d" text-anchor="middle" fill="#52606d">DuckDB = 1</text>
            """
                .formatted(bottom + 30, even, bottom, bottom + 18));
    int y = TOP;
    for (Summary suite : suites) {
      svg.append(
          "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n"
              .formatted(LEFT - 10, y + 31, escaped(suite.suite())));
      svg.append(bar(y, suite.mean(), scale, "#0f766e", "geometric mean of " + suite.queries()));
      svg.append(
          bar(y + 18, suite.uncachedMean(), scale, "#7dbdb6", "the same without the page cache"));
      svg.append(
          bar(y + 36, suite.worst().ratio(), scale, "#d97706", "worst: " + suite.worst().work()));
      y += SUITE_HEIGHT;
    }
    return svg.append("</svg>\n").toString();
  }

  private static String bar(int y, double ratio, double scale, String color, String label) {
    long width = Math.max(1, Math.round(ratio * scale));
    return """
    <rect x="%d" y="%d" width="%d" height="16" fill="%s"/>
    <text x="%d" y="%d" stroke="#fff" stroke-width="3" paint-order="stroke">%s, %s</text>
    """
        .formatted(
            LEFT,
            y,
            width,
            color,
            LEFT + width + 8,
            y + 13,
            Figures.ratioText(ratio),
            escaped(label));
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
