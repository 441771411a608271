package dev.isinglass.expr;

import dev.isinglass.column.DataType;

/// Roughly what one row of a call costs, where comparing two numbers is 1.
public enum Cost {
  FREE,
  /// One step over the widest value.
  CHEAP,
  /// A few steps over the widest value.
  MODERATE,
  /// A call into `java.lang.Math`.
  MATH,
  /// Cheap between numbers and times, but boxed for text.
  CONVERSION,
  /// Row by row on boxed values, or unknown.
  BOXED;

  public int of(Expr.Call call) {
    int widest = ofWidth(call.type());
    for (Expr arg : call.args()) {
      widest = Math.max(widest, ofWidth(arg.type()));
    }
    return switch (this) {
      case FREE -> 0;
      case CHEAP -> widest;
      case MODERATE -> 4 * widest;
      case MATH -> 20;
      case CONVERSION -> widest >= ofWidth(DataType.VARCHAR) ? Traits.COSTLY : widest;
      case BOXED -> 2 * Traits.COSTLY;
    };
  }

  private static int ofWidth(DataType type) {
    return switch (type.layout()) {
      case BYTE, INT32, INT64, FLOAT32, FLOAT64 -> 1;
      case INT128 -> 3;
      case BYTES -> type.kind().isNested() ? Traits.COSTLY : 5;
    };
  }
}
