package dev.isinglass.postgres.type;

import dev.isinglass.column.Vector;
import dev.isinglass.postgres.wire.BackendBuffer;

/// Writes a result's rows, a message for each.
public interface RowWriter {
  void write(Vector[] columns, int row, BackendBuffer out);
}
