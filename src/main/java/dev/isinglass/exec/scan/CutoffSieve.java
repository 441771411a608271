package dev.isinglass.exec.scan;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.FilterChannels;
import dev.isinglass.expr.Expr;
import dev.isinglass.plan.physical.DynamicFilter;

/// Drops the rows whose key, a fixed-width column, is an ordinary value strictly after a top-k's
/// cut-off. Rows with NULL or NaN are left to the top-k.
record CutoffSieve(DynamicFilter.Cutoff cutoff, FilterChannels filters, int column)
    implements Sieve {
  static boolean handles(DataType type) {
    return switch (type.layout()) {
      case INT32, INT64, FLOAT32, FLOAT64 -> true;
      case BYTE, INT128, BYTES -> false;
    };
  }

  @Override
  public int retain(Batch batch, int[] rows, int count) {
    Object limit = filters.of(cutoff).map(Expr.Literal::value).orElse(null);
    if (limit == null) {
      return count;
    }
    Vector keys = batch.column(column);
    return limit instanceof Double real
        ? retainFloats(keys, real, rows, count)
        : retainIntegers(keys, Values.unbox(keys.type(), limit), rows, count);
  }

  private int retainFloats(Vector keys, double limit, int[] rows, int count) {
    Buffer values = keys.values();
    boolean wide = keys.layout() == Layout.FLOAT64;
    double sign = cutoff.descending() ? -1 : 1;
    int kept = 0;
    for (int index = 0; index < count; index++) {
      int row = rows[index];
      double key = wide ? values.getDouble(row) : values.getFloat(row);
      if (!(sign * key > sign * limit) || keys.isNull(row)) {
        rows[kept++] = row;
      }
    }
    return kept;
  }

  private int retainIntegers(Vector keys, long limit, int[] rows, int count) {
    Buffer values = keys.values();
    boolean wide = keys.layout() == Layout.INT64;
    // Complementing reverses the order, and unlike negating it cannot overflow.
    long flip = cutoff.descending() ? -1 : 0;
    int kept = 0;
    for (int index = 0; index < count; index++) {
      int row = rows[index];
      long key = wide ? values.getLong(row) : values.getInt(row);
      if ((key ^ flip) <= (limit ^ flip) || keys.isNull(row)) {
        rows[kept++] = row;
      }
    }
    return kept;
  }
}
