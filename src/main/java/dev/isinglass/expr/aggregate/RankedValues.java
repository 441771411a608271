package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Vector;

/// The values of one group, at least one, for a percentile. A value's rank is the number of those
/// before it in the call's order.
public interface RankedValues {
  long size();

  /// The call's second argument.
  double fraction();

  /// The value of this rank, if the values are DOUBLEs.
  double number(long rank);

  /// Appends the value of this rank. The two zeros tie, so either gives 0.0.
  void append(long rank, Vector out);

  /// The values of rows that have been sorted.
  static RankedValues of(GatheredRows rows) {
    return new SortedValues(rows);
  }
}
