package dev.isinglass.exec.scalar;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A comparison with literals, as a closed range of integer keys: one test without a branch.
///
/// A float's key is its bits, made to ascend. The NaNs then lie outside the infinities, so that no
/// range holds them, and the two zeros are neighbours that a bound takes or leaves together.
///
/// @param outside whether the rows to keep are those that are not in the range
record Range(Expr value, long low, long high, boolean outside) {
  /// The predicate as a range, if it is one.
  static @Nullable Range of(Expr predicate) {
    if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, DataType _))) {
      return null;
    }
    if (function == Builtin.IMPLIED || function == Builtin.NOT) {
      Range inner = of(args.getFirst());
      return inner == null || function == Builtin.IMPLIED
          ? inner
          : new Range(inner.value, inner.low, inner.high, !inner.outside);
    }
    if (function == Builtin.BETWEEN) {
      Range from = of(Builtin.GREATER_OR_EQUAL, args.get(0), args.get(1));
      Range to = of(Builtin.LESS_OR_EQUAL, args.get(0), args.get(2));
      return from == null || to == null ? null : from.intersect(to);
    }
    if (!function.isComparison()) {
      return null;
    }
    return args.get(0) instanceof Expr.Literal
        ? of(function.mirrored(), args.get(1), args.get(0))
        : of(function, args.get(0), args.get(1));
  }

  private static @Nullable Range of(Builtin comparison, Expr value, Expr bound) {
    Object literal = bound instanceof Expr.Literal constant ? constant.value() : null;
    Layout layout = value.type().layout();
    if (literal instanceof Double real && !real.isNaN()) {
      return of(
          comparison,
          value,
          key(real == 0 ? -0.0 : real, layout),
          key(real == 0 ? 0.0 : real, layout),
          key(Double.POSITIVE_INFINITY, layout));
    }
    if (literal == null || (layout != Layout.INT32 && layout != Layout.INT64)) {
      return null;
    }
    long key = Values.unbox(value.type(), literal);
    return of(
        comparison, value, key, key, layout == Layout.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE);
  }

  /// @param first the first key that equals the literal, and `last` the last
  /// @param top the key of the largest value; that of the smallest is its complement
  private static Range of(Builtin comparison, Expr value, long first, long last, long top) {
    Range none = new Range(value, 1, 0, false);
    return switch (comparison) {
      case LESS -> first == ~top ? none : new Range(value, ~top, first - 1, false);
      case LESS_OR_EQUAL -> new Range(value, ~top, last, false);
      case GREATER -> last == top ? none : new Range(value, last + 1, top, false);
      case GREATER_OR_EQUAL -> new Range(value, first, top, false);
      default -> new Range(value, first, last, comparison == Builtin.NOT_EQUAL);
    };
  }

  private static long key(double value, Layout layout) {
    return layout == Layout.FLOAT32
        ? ascending(Float.floatToRawIntBits((float) value), Integer.MAX_VALUE)
        : ascending(Double.doubleToRawLongBits(value), Long.MAX_VALUE);
  }

  /// @param magnitude the bits below a float's sign; none for an integer
  static long ascending(long bits, long magnitude) {
    return bits ^ (bits >> 63 & magnitude);
  }

  boolean canMerge() {
    return !outside && !Exprs.isVolatile(value);
  }

  Range intersect(Range other) {
    return new Range(value, Math.max(low, other.low), Math.min(high, other.high), false);
  }

  Selector selector(Evaluators compiler) {
    PartialEvaluator evaluator = compiler.partial(value);
    Layout layout = value.type().layout();
    boolean narrow = layout.width() == 4;
    long magnitude =
        value.type().kind().isFloat() ? (narrow ? Integer.MAX_VALUE : Long.MAX_VALUE) : 0;
    Test test = Test.of(this, magnitude);
    return (batch, rows, count) -> {
      Vector values = evaluator.evaluate(batch, rows, count);
      int[] positions = evaluator.positions();
      Buffer keys = values.values();
      if (values.mayHaveNulls()) {
        return test.nullable(keys, narrow, values.validity(), positions, rows, count);
      }
      if (evaluator.isByRow(rows) && count == batch.size()) {
        return narrow ? test.dense32(keys, rows, count) : test.dense64(keys, rows, count);
      }
      return narrow
          ? test.sparse32(keys, positions, rows, count)
          : test.sparse64(keys, positions, rows, count);
    };
  }

  /// @param span how far the last key is from the first, wrapping around; -1 for no keys
  /// @param inside 1 to keep the keys in the range, 0 to keep the others
  private record Test(long low, long span, long magnitude, int inside) {
    /// A range of more than half of all keys is tested as the outside of the others.
    static Test of(Range range, long magnitude) {
      int inside = range.outside ? 0 : 1;
      long span = range.high - range.low;
      if (range.low > range.high) {
        return new Test(0, -1, magnitude, inside);
      }
      return span >= 0
          ? new Test(range.low, span, magnitude, inside)
          : new Test(range.high + 1, -span - 2, magnitude, inside ^ 1);
    }

    /// By arithmetic, because the JIT turns a conditional into a branch if early data is skewed.
    private int keeps(long bits) {
      long offset = ascending(bits, magnitude) - low;
      return (int) ((offset | (span - offset)) >>> 63) ^ inside;
    }

    int dense32(Buffer keys, int[] rows, int count) {
      int kept = 0;
      for (int row = 0; row < count; row++) {
        rows[kept] = row;
        kept += keeps(keys.getInt(row));
      }
      return kept;
    }

    int dense64(Buffer keys, int[] rows, int count) {
      int kept = 0;
      for (int row = 0; row < count; row++) {
        rows[kept] = row;
        kept += keeps(keys.getLong(row));
      }
      return kept;
    }

    int sparse32(Buffer keys, int[] positions, int[] rows, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int keep = keeps(keys.getInt(positions[i]));
        rows[kept] = rows[i];
        kept += keep;
      }
      return kept;
    }

    int sparse64(Buffer keys, int[] positions, int[] rows, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int keep = keeps(keys.getLong(positions[i]));
        rows[kept] = rows[i];
        kept += keep;
      }
      return kept;
    }

    int nullable(
        Buffer keys, boolean narrow, Buffer validity, int[] positions, int[] rows, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int at = positions[i];
        int keep = keeps(narrow ? keys.getInt(at) : keys.getLong(at)) & RowList.bit(validity, at);
        rows[kept] = rows[i];
        kept += keep;
      }
      return kept;
    }
  }
}
