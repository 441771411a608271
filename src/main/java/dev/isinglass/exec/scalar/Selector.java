package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;

/// A predicate that narrows a list of rows.
@FunctionalInterface
interface Selector {
  /// Keeps, in place, those of the rows for which the predicate is true; returns how many.
  ///
  /// @param rows ascending, and at least one
  int narrow(Batch batch, int[] rows, int count);
}
