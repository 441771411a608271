package dev.isinglass.storage.csv;

import dev.isinglass.storage.csv.Shapes.Shape;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/// Rows between a header and its data that describe the columns.
///
/// A word above numbers is not enough, since `unknown` may be a first value. Left in, it only makes
/// its column text.
///
/// @param certain whether they are known units; if not, only the user can tell them from data
record UnitRows(int count, boolean certain) {
  static final UnitRows NONE = new UnitRows(0, true);

  static final int MOST = 3;

  /// @param rows those under the header, each up to its last cell that is not blank
  static UnitRows find(List<List<String>> rows, Shapes shapes) {
    int known = 0;
    while (known < Math.min(MOST, rows.size()) && holdsUnits(rows.get(known), shapes)) {
      known++;
    }
    if (known > 0 && known == rows.size()) {
      // A file without data yet must not turn its folder's columns into text.
      List<String> words = words(rows.getFirst(), shapes);
      boolean telling =
          words.size() > 1
              && words.stream()
                  .anyMatch(word -> Units.isUnmistakable(word) || Units.isBracketedUnit(word))
              && rows.stream().allMatch(row -> Units.areMostlyUnits(words(row, shapes)));
      return telling ? new UnitRows(known, true) : NONE;
    }
    int count = 0;
    while (count < known && areUnitsOf(rows.get(count), rows.subList(known, rows.size()), shapes)) {
      count++;
    }
    if (count > 0) {
      return new UnitRows(count, true);
    }
    if (rows.size() < 2) {
      return NONE;
    }
    List<String> first = rows.getFirst();
    List<List<String>> below = rows.subList(1, rows.size());
    if (isRuled(first) && below.stream().flatMap(List::stream).noneMatch(Units::isRule)) {
      return new UnitRows(1, true);
    }
    // The same word all along, such as bdl, marks values that were not measured.
    boolean doubtful =
        hasNoValues(first, shapes) && shapes.labels(first, below).stream().distinct().count() > 1;
    return doubtful ? new UnitRows(1, false) : NONE;
  }

  static boolean holdsUnits(List<String> row, Shapes shapes) {
    List<String> words = words(row, shapes);
    // In `1,M` or `1,Ann,[redacted]`, an id and marks for missing values are likelier than units.
    boolean mayBeFirstRecord = row.contains("1") && words.stream().noneMatch(Units::isUnmistakable);
    return hasNoValues(row, shapes) && Units.areUnits(words) && !mayBeFirstRecord;
  }

  /// Whether a row of words that could all be units is beyond doubt no record. `A,(lost)` is one.
  private static boolean areUnitsOf(List<String> row, List<List<String>> below, Shapes shapes) {
    List<String> labels = shapes.labels(row, below).stream().distinct().toList();
    // A record has a name or a code where the other rows have theirs.
    boolean keyed =
        IntStream.range(0, row.size())
            .filter(column -> shapes.ofColumn(below, column).equals(EnumSet.of(Shape.WORD)))
            .mapToObj(row::get)
            .anyMatch(cell -> shapes.of(cell) == Shape.WORD && Units.couldBeName(cell));
    if (keyed) {
      return labels.size() > 1 && labels.stream().anyMatch(Units::isUnmistakable);
    }
    return labels.stream().anyMatch(Units::isKnown)
        || labels.stream().filter(Units::isUnit).count() > 2;
  }

  private static boolean hasNoValues(List<String> row, Shapes shapes) {
    return row.stream().allMatch(cell -> Units.isRatio(cell) || !shapes.isValue(cell));
  }

  private static boolean isRuled(List<String> row) {
    // A record that marks missing values with a dash or two has them in every cell.
    return row.size() > 1
        && row.stream().allMatch(cell -> cell.isEmpty() || Units.isRule(cell))
        && row.stream()
            .anyMatch(cell -> cell.isEmpty() || cell.length() > 2 || cell.startsWith("="));
  }

  private static List<String> words(List<String> row, Shapes shapes) {
    return row.stream().filter(cell -> shapes.of(cell) == Shape.WORD).toList();
  }
}
