package dev.isinglass.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// One table of a benchmark's results.
///
/// @param first what the first time of each figure is of
record Figures(
    String suite, String machine, String title, String first, String second, List<Figure> rows) {
  /// @param work indented if the figure only explains the one above it
  /// @param target the most that the ratio should be, or NaN
  record Figure(String work, Timing first, Timing second, double target) {
    double ratio() {
      return first.median() / second.median();
    }

    boolean missed() {
      return ratio() > target;
    }
  }

  /// How the tables of one suite compare with DuckDB.
  record Summary(String suite, int queries, int losses, double mean, Figure worst) {}

  /// A summary of each suite that has figures beside DuckDB's.
  static List<Summary> summarize(List<Figures> tables) {
    Map<String, List<Figure>> suites = new LinkedHashMap<>();
    for (Figures table : tables) {
      for (Figure row : table.rows()) {
        if (table.second().equals("DuckDB") && !row.work().startsWith(" ")) {
          suites.computeIfAbsent(table.suite(), _ -> new ArrayList<>()).add(row);
        }
      }
    }
    List<Summary> summaries = new ArrayList<>();
    suites.forEach(
        (suite, rows) -> {
          DoubleSummaryStatistics logs =
              rows.stream().mapToDouble(row -> Math.log(row.ratio())).summaryStatistics();
          summaries.add(
              new Summary(
                  suite,
                  rows.size(),
                  (int) rows.stream().filter(row -> row.ratio() > 1).count(),
                  Math.exp(logs.getAverage()),
                  Collections.max(rows, Comparator.comparingDouble(Figure::ratio))));
        });
    return summaries;
  }

  /// A column is of milliseconds, unless its heading ends in `, rows`.
  static String withUnit(String heading) {
    return heading.endsWith(", rows") ? heading : heading + ", ms";
  }

  static String ratioText(double ratio) {
    return String.format(Locale.ROOT, ratio < 0.1 ? "%.3f" : "%.2f", ratio);
  }
}
