package dev.isinglass.expr.function;

import dev.isinglass.column.Order;
import dev.isinglass.column.Vector;

/// Tells whether two values of one type group together.
public final class RowOrder {
  private RowOrder() {}

  /// Whether both are NULL, or neither is and they are equal.
  public static boolean same(Vector left, int leftRow, Vector right, int rightRow) {
    boolean missing = left.isNull(leftRow);
    return missing == right.isNull(rightRow)
        && (missing || Order.compare(left, leftRow, right, rightRow) == 0);
  }
}
