package dev.isinglass.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/// One table of a benchmark's results.
///
/// @param first what the first time of each figure is of
record Figures(
    String suite, String machine, String title, String first, String second, List<Figure> rows) {
  /// @param work indented if the figure only explains the one above it
  /// @param target the most that the ratio should be, or NaN
  /// @param uncached the first again, with `pageCache=false`; null if that was not run
  record Figure(String work, Timing first, Timing second, double target, Timing uncached) {
    double uncachedRatio() {
      return uncached == null ? ratio() : uncached.median() / second.median();
    }

    double ratio() {
      return first.median() / second.median();
    }

    boolean missed() {
      return ratio() > target;
    }
  }

  /// How the tables of one suite compare with DuckDB.
  record Summary(
      String suite,
      int queries,
      int losses,
      int uncachedLosses,
      double mean,
      Figure worst,
      double uncachedMean,
      double uncachedWorst) {}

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
          summaries.add(
              new Summary(
                  suite,
                  rows.size(),
                  (int) rows.stream().filter(row -> row.ratio() > 1).count(),
                  (int) rows.stream().filter(row -> row.uncachedRatio() > 1).count(),
                  mean(rows, Figure::ratio),
                  Collections.max(rows, Comparator.comparingDouble(Figure::ratio)),
                  mean(rows, Figure::uncachedRatio),
                  rows.stream().mapToDouble(Figure::uncachedRatio).max().orElseThrow()));
        });
    return summaries;
  }

  /// A column is of milliseconds, unless its heading ends in `, rows`.
  static String withUnit(String heading) {
    return heading.endsWith(", rows") ? heading : heading + ", ms";
  }

  private static double mean(List<Figure> rows, ToDoubleFunction<Figure> ratio) {
    return Math.exp(rows.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
  }

  static String ratioText(double ratio) {
    return String.format(Locale.ROOT, ratio < 0.1 ? "%.3f" : "%.2f", ratio);
  }
}
