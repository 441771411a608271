package dev.isinglass.exec.join;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;

/// The rows that hold a column's least and greatest value; both -1 if all are NULL or NaN,
/// which equal nothing.
record KeyRange(int leastRow, int greatestRow) {
  /// Whether a range of this type is worth finding, and says something about `=`.
  static boolean suits(DataType type) {
    return !type.kind().isNested();
  }

  static KeyRange of(Vector keys) {
    boolean integers = keys.layout() == Layout.INT32 || keys.layout() == Layout.INT64;
    return integers && keys.size() > 0 && !keys.mayHaveNulls() ? ofIntegers(keys) : ofAny(keys);
  }

  private static KeyRange ofIntegers(Vector keys) {
    int leastRow = 0;
    int greatestRow = 0;
    long least = integer(keys, 0);
    long greatest = least;
    for (int row = 1; row < keys.size(); row++) {
      long key = integer(keys, row);
      if (key > greatest) {
        greatest = key;
        greatestRow = row;
      } else if (key < least) {
        least = key;
        leastRow = row;
      }
    }
    return new KeyRange(leastRow, greatestRow);
  }

  static long integer(Vector keys, int row) {
    return keys.layout() == Layout.INT32 ? keys.values().getInt(row) : keys.values().getLong(row);
  }

  private static KeyRange ofAny(Vector keys) {
    int least = -1;
    int greatest = -1;
    for (int row = 0; row < keys.size(); row++) {
      if (keys.isNull(row) || isNaN(keys, row)) {
        continue;
      }
      if (least < 0) {
        least = row;
        greatest = row;
      } else if (Order.compare(keys, row, keys, greatest) > 0) {
        greatest = row;
      } else if (Order.compare(keys, row, keys, least) < 0) {
        least = row;
      }
    }
    return new KeyRange(least, greatest);
  }

  static boolean isNaN(Vector keys, int row) {
    return switch (keys.layout()) {
      case FLOAT32 -> Float.isNaN(keys.values().getFloat(row));
      case FLOAT64 -> Double.isNaN(keys.values().getDouble(row));
      default -> false;
    };
  }

  boolean isEmpty() {
    return leastRow < 0;
  }
}
