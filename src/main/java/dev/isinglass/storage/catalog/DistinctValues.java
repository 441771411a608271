package dev.isinglass.storage.catalog;

import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.DataFile;
import dev.isinglass.storage.RowGroup;
import dev.isinglass.storage.Table;
import dev.isinglass.storage.format.StoredIntervals;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/// Guesses a column's number of distinct values from metadata alone.
final class DistinctValues {
  /// A row group with fewer distinct values than this share of its rows has likely seen them all.
  private static final double SATURATED = 0.5;

  private DistinctValues() {}

  static OptionalLong estimate(Table table, int column) {
    Set<Object> points = new HashSet<>();
    Interval range = StoredIntervals.empty(table.schema().type(column));
    boolean counted = true;
    long repeating = 0;
    long growing = 0;
    for (DataFile file : table.files()) {
      for (RowGroup rowGroup : file.rowGroups()) {
        Interval values = rowGroup.interval(column);
        boolean newRange = !range.values().intersect(values.values()).isPresent();
        range = range.hull(values);
        OptionalLong stated = ((TableFile.Block) rowGroup).distinctValues(column);
        if (values.isPoint()) {
          points.add(values.low());
        } else if (stated.isEmpty()) {
          counted &= !values.hasValues();
        } else if (newRange || stated.getAsLong() > rowGroup.rows() * SATURATED) {
          growing += stated.getAsLong();
        } else {
          repeating = Math.max(repeating, stated.getAsLong());
        }
      }
    }
    double guess = span(range);
    if (counted) {
      guess = Math.min(guess, (double) Math.max(points.size(), Math.max(repeating, growing)));
    }
    return Double.isInfinite(guess)
        ? OptionalLong.empty()
        : OptionalLong.of(Math.max(1, Math.min((long) guess, table.rows())));
  }

  /// How many values fit between the bounds, for the types whose values tend to fill them.
  private static double span(Interval range) {
    if (!range.hasValues()) {
      return 1;
    }
    if (range.low() instanceof LocalDate low && range.high() instanceof LocalDate high) {
      return high.toEpochDay() - low.toEpochDay() + 1.0;
    }
    if (range.low() instanceof Long low && range.high() instanceof Long high) {
      boolean open = low == Long.MIN_VALUE || low == Integer.MIN_VALUE;
      return open ? Double.POSITIVE_INFINITY : (double) high - low + 1;
    }
    return range.low() instanceof Boolean ? 2 : Double.POSITIVE_INFINITY;
  }
}
