package dev.isinglass.exec.scalar;

import dev.isinglass.column.Layout;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Nested;

/// Compares single values of one type as [Order] does, and nested ones item by item.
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
    return left.layout() == Layout.OBJECT
        ? Nested.compare(Values.get(left, leftRow), Values.get(right, rightRow))
        : Order.compare(left, leftRow, right, rightRow);
  }
}
