package dev.isinglass.storage.array.table;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Vector;
import dev.isinglass.storage.array.model.RawValues;

/// Turns a variable's stored values into a column's. Decoders that do the same are equal.
interface ValueDecoder {
  DataType type();

  /// Appends `count` values, at most [Batch#CAPACITY], from the cell `from` on.
  void append(RawValues raw, long from, int count, Vector target, Lanes lanes);

  /// A thread's room for a batch of numbers between two steps.
  final class Lanes {
    long[] integers = {};
    double[] floats = {};

    void ensure(int count) {
      if (integers.length < count) {
        integers = new long[count];
        floats = new double[count];
      }
    }
  }
}
