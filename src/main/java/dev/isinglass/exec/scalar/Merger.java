package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.text.TextKernels;

/// Assembles one vector from the rows of several. A row may be put again; the last put counts.
final class Merger {
  private final Vector out;
  private final RowList sourcePositions = new RowList();

  /// Strings are copied in row order at the end, from where these say.
  private Vector[] sources = new Vector[0];
  private int[] positions = RowList.all(0);

  Merger(Vector out) {
    this.out = out;
  }

  void start(int size) {
    out.reset(size);
    if (!out.layout().isFixed()) {
      positions = sourcePositions.room(size);
      sources = sources.length < size ? new Vector[positions.length] : sources;
    }
  }

  /// Makes each `rows[i]` the value of `source` at `from[i]`. The source must last until the end.
  void put(Vector source, int[] from, int[] rows, int count) {
    Buffer in = source.values();
    switch (out.layout()) {
      case BYTE -> scatter8(in, from, out.values(), rows, count);
      case INT32, FLOAT32 -> scatter32(in, from, out.values(), rows, count);
      case INT64, FLOAT64 -> scatter64(in, from, out.values(), rows, count);
      case INT128 -> scatter128(in, from, out.values(), rows, count);
      case BYTES -> {
        for (int i = 0; i < count; i++) {
          sources[rows[i]] = source;
          positions[rows[i]] = from[i];
        }
        return;
      }
    }
    for (int i = 0; i < count && (source.mayHaveNulls() || out.mayHaveNulls()); i++) {
      if (source.isNull(from[i])) {
        out.setNull(rows[i]);
      } else if (out.mayHaveNulls()) {
        out.validity().setBit(rows[i]);
      }
    }
  }

  Vector finish() {
    if (out.layout().isFixed()) {
      return out;
    }
    int size = out.size();
    for (int row = 0; row < size; row++) {
      Vector source = sources[row];
      int at = positions[row];
      TextKernels.set(out, row, source.text(), source.start(at), source.end(at));
      if (source.isNull(at)) {
        out.setNull(row);
      }
    }
    return out;
  }

  private static void scatter8(Buffer in, int[] from, Buffer out, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      out.setByte(rows[i], in.getByte(from[i]));
    }
  }

  private static void scatter32(Buffer in, int[] from, Buffer out, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      out.setInt(rows[i], in.getInt(from[i]));
    }
  }

  private static void scatter64(Buffer in, int[] from, Buffer out, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      out.setLong(rows[i], in.getLong(from[i]));
    }
  }

  private static void scatter128(Buffer in, int[] from, Buffer out, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      out.setLong(2L * rows[i], in.getLong(2L * from[i]));
      out.setLong(2L * rows[i] + 1, in.getLong(2L * from[i] + 1));
    }
  }
}
