package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Vector;

/// Evaluates an expression for some rows of a batch. The other rows raise no error.
interface PartialEvaluator {
  /// A vector that holds the value of `rows[i]` at `positions()[i]`.
  ///
  /// @param rows ascending, and at least one
  Vector evaluate(Batch batch, int[] rows, int count);

  /// For the last call. It may be that call's `rows` itself.
  int[] positions();

  /// Whether the last call, which took `rows`, left each value at its own row's number.
  @SuppressWarnings("ReferenceEquality")
  default boolean isByRow(int[] rows) {
    return positions() == rows;
  }
}
