package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;

/// A compiled predicate. It serves one worker.
@FunctionalInterface
public interface RowFilter {
  /// Writes the rows for which the predicate is true, ascending, and returns how many there are.
  ///
  /// @param rows room for all of the batch's rows
  int select(Batch batch, int[] rows);
}
