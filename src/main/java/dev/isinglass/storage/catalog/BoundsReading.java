package dev.isinglass.storage.catalog;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.format.StoredIntervals;
import dev.isinglass.storage.index.StoredColumn;
import dev.isinglass.storage.index.StoredColumn.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// How the bounds of a table's column, or of a member of it, follow from those of a file's column.
record BoundsReading(Measure measure, UnaryOperator<Interval> widen) {
  /// The reading for a column of a table.
  ///
  /// @param wanted the type of the table's column
  /// @param member the positions of fields within that, outermost first; empty for all of it
  static BoundsReading of(StoredColumn stored, DataType wanted, List<Integer> member) {
    DataType result = memberType(wanted, member);
    if (stored.unreadable()) {
      return constant(StoredIntervals.unknown(result));
    }
    if (wanted.kind() == Kind.VARCHAR && stored.measures().contains(Measure.TEXT)) {
      return new BoundsReading(Measure.TEXT, values -> values);
    }
    DataType from = stored.type();
    DataType to = wanted;
    List<Integer> path = new ArrayList<>();
    for (int position : member) {
      int found = from.equals(to) ? position : Widening.member(from, to, position);
      if (found < 0) {
        return constant(StoredIntervals.onlyNull(result));
      }
      path.add(found);
      from = from.child(found);
      to = to.child(position);
    }
    if (from.kind() == Kind.NULL) {
      return constant(StoredIntervals.onlyNull(result));
    }
    Measure measure = new Measure(path, false);
    DataType storedType = from;
    return stored.measures().contains(measure)
        ? new BoundsReading(measure, values -> Widening.interval(values, storedType, result))
        : constant(StoredIntervals.unknown(result));
  }

  static DataType memberType(DataType struct, List<Integer> path) {
    return path.isEmpty()
        ? struct
        : memberType(struct.child(path.getFirst()), path.subList(1, path.size()));
  }

  private static BoundsReading constant(Interval values) {
    return new BoundsReading(Measure.VALUES, _ -> values);
  }
}
