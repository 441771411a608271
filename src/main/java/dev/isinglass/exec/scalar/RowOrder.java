package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.Bytes;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Nested;

/// Compares single values of one type as ORDER BY and GROUP BY do.
public final class RowOrder {
  private RowOrder() {}

  /// Whether both are NULL, or neither is and they are equal.
  public static boolean same(Vector left, int leftRow, Vector right, int rightRow) {
    boolean missing = left.isNull(leftRow);
    return missing == right.isNull(rightRow)
        && (missing || compare(left, leftRow, right, rightRow) == 0);
  }

  /// Orders two values that are not NULL.
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    Buffer a = left.values();
    Buffer b = right.values();
    return switch (left.layout()) {
      case BYTE -> Byte.compare(a.getByte(leftRow), b.getByte(rightRow));
      case INT32 -> Integer.compare(a.getInt(leftRow), b.getInt(rightRow));
      case INT64 -> Long.compare(a.getLong(leftRow), b.getLong(rightRow));
      case INT128 -> {
        int high = Long.compare(a.getLong(2L * leftRow + 1), b.getLong(2L * rightRow + 1));
        yield high != 0
            ? high
            : Long.compareUnsigned(a.getLong(2L * leftRow), b.getLong(2L * rightRow));
      }
      case FLOAT32 -> Float.compare(a.getFloat(leftRow) + 0f, b.getFloat(rightRow) + 0f);
      case FLOAT64 -> Double.compare(a.getDouble(leftRow) + 0.0, b.getDouble(rightRow) + 0.0);
      case BYTES -> {
        int from = left.start(leftRow);
        int other = right.start(rightRow);
        yield Bytes.compare(
            left.text(),
            from,
            left.end(leftRow) - from,
            right.text(),
            other,
            right.end(rightRow) - other);
      }
      case OBJECT -> Nested.compare(Values.get(left, leftRow), Values.get(right, rightRow));
    };
  }
}
