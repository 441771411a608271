package dev.isinglass.postgres.type;

import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;

/// Writes the values of one column, without their lengths. It is never asked for a NULL.
@FunctionalInterface
interface CellWriter {
  void write(Vector column, int row, BackendBuffer out);

  /// Writes a value or a NULL, after its length.
  default void writeSized(Vector column, int row, BackendBuffer out) {
    if (column.isNull(row)) {
      out.int32(-1);
    } else {
      int begun = out.beginValue();
      write(column, row, out);
      out.endValue(begun);
    }
  }
}
