package dev.isinglass.expr.aggregate;

import dev.isinglass.column.Vector;

/// The rows of one group, at least one, in the call's order.
public interface GatheredRows {
  int size();

  /// The values of an argument, for this group and others.
  Vector argument(int index);

  /// Where in [#argument] the group's row at this place is, from 0.
  int row(int place);

  /// How many equal rows the one at this place stands for. More than 1 only for a function whose
  /// order is that of its value.
  long count(int place);
}
