package dev.isinglass.storage.parquet;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Vector;

/// Moves values that lie side by side to their rows, in place and without branches.
final class Nulls {
  private Nulls() {}

  /// Makes `vector` `rows` long. A NULL row gets the next present value, so that it is valid.
  ///
  /// @param present a bit for each row, set as many times as the vector has values
  static void spread(Vector vector, long[] present, int rows) {
    int count = vector.size();
    vector.extend(rows - count);
    Buffer values = vector.values();
    boolean offsets = vector.layout() == Layout.BYTES && vector.dictionary() == null;
    if (offsets) {
      spreadOffsets(values, present, rows, count);
    } else {
      int width = vector.layout().width();
      values.fill((long) count * width, width, 0);
      switch (width) {
        case 1 -> spread8(values, present, rows, count);
        case 4 -> spread32(values, present, rows, count);
        case 8 -> spread64(values, present, rows, count);
        default -> spread128(values, present, rows, count);
      }
    }
    Buffer validity = vector.trackNulls();
    for (int word = 0; word < Vector.words(rows); word++) {
      validity.setLong(word, present[word]);
    }
  }

  private static int bit(long[] present, int row) {
    return (int) (present[row >>> 6] >>> row) & 1;
  }

  private static void spreadOffsets(Buffer offsets, long[] present, int rows, int count) {
    int from = count;
    for (int row = rows - 1; row >= 0; row--) {
      offsets.setInt(row + 1L, offsets.getInt(from));
      from -= bit(present, row);
    }
  }

  private static void spread8(Buffer values, long[] present, int rows, int count) {
    int from = count;
    for (int row = rows - 1; row >= 0; row--) {
      from -= bit(present, row);
      values.setByte(row, values.getByte(from));
    }
  }

  private static void spread32(Buffer values, long[] present, int rows, int count) {
    int from = count;
    for (int row = rows - 1; row >= 0; row--) {
      from -= bit(present, row);
      values.setInt(row, values.getInt(from));
    }
  }

  private static void spread64(Buffer values, long[] present, int rows, int count) {
    int from = count;
    for (int row = rows - 1; row >= 0; row--) {
      from -= bit(present, row);
      values.setLong(row, values.getLong(from));
    }
  }

  private static void spread128(Buffer values, long[] present, int rows, int count) {
    int from = count;
    for (int row = rows - 1; row >= 0; row--) {
      from -= bit(present, row);
      values.setLong(2L * row, values.getLong(2L * from));
      values.setLong(2L * row + 1, values.getLong(2L * from + 1));
    }
  }
}
