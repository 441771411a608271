package dev.isinglass.exec.index;

import dev.isinglass.column.Buffer;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Order;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// Turns the values of one axis into signed 64-bit keys of the same order, and back.
///
/// A value that fits is its own key, so two axes of such a type can be compared. Text and wide
/// decimals are numbered by rank. The least and the greatest key also stand for "unbounded", and a
/// range without values runs from the greatest to the least.
final class Scale {
  static final long LEAST = Long.MIN_VALUE;
  static final long GREATEST = Long.MAX_VALUE;

  /// Flags for what a range holds besides values.
  static final int NULL = 1;

  static final int NAN = 2;

  /// Above every other float's key.
  static final long NAN_KEY = keyOf(Double.NaN);

  private final DataType type;
  private final SqlType sqlType;
  private final boolean floats;
  private final @Nullable Vector ranked;

  /// @param ranked the distinct values, in order, for a type whose values are not their own keys
  Scale(DataType type, @Nullable Vector ranked) {
    this.type = type;
    this.sqlType = Intervals.sqlType(type).orElseThrow();
    this.floats = type.kind().isFloat();
    this.ranked = ranked;
  }

  /// The key of a row that is not NULL, in a vector of a narrow type.
  static long keyOf(Vector vector, int row) {
    Buffer values = vector.values();
    return switch (vector.layout()) {
      case BYTE -> values.getByte(row);
      case INT32 -> values.getInt(row);
      case INT64 -> values.getLong(row);
      case FLOAT32 -> keyOf(values.getFloat(row));
      case FLOAT64 -> keyOf(values.getDouble(row));
      case INT128, BYTES -> throw new IllegalArgumentException(vector.type() + " is wide");
    };
  }

  boolean isNaN(long key) {
    return floats && key == NAN_KEY;
  }

  Interval interval(long low, long high, int flags) {
    boolean nulls = (flags & NULL) != 0;
    boolean nans = (flags & NAN) != 0;
    if (low > high) {
      return Interval.empty(sqlType).withNull(nulls).withNaN(nans);
    }
    if (floats) {
      // Both unbounded keys are NaNs, which an interval takes for unbounded too.
      return Interval.of(floatOf(low), floatOf(high), nulls, nans);
    }
    if (type.kind() == Kind.BIGINT) {
      return Interval.of(low, high, nulls);
    }
    return Interval.of(sqlType, boxed(low), boxed(high)).withNull(nulls);
  }

  /// At most the key of every value in the interval.
  long low(Interval values) {
    if (!values.hasValues()) {
      return GREATEST;
    }
    return floats ? keyOf(values.lowDouble()) : keyOf(values.low(), false);
  }

  /// At least the key of every value in the interval.
  long high(Interval values) {
    if (!values.hasValues()) {
      return LEAST;
    }
    return floats ? keyOf(values.highDouble()) : keyOf(values.high(), true);
  }

  static int flags(Interval values) {
    return (values.mayBeNull() ? NULL : 0) | (values.mayBeNaN() ? NAN : 0);
  }

  /// Rounds outward a value that lies between two keys.
  private long keyOf(@Nullable Object value, boolean upward) {
    long unbounded = upward ? GREATEST : LEAST;
    if (value == null) {
      return unbounded;
    }
    if (ranked != null) {
      int low = 0;
      for (int high = ranked.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        int order = Order.compareBoxed(Values.get(ranked, middle), value);
        if (order == 0) {
          return middle;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
      }
      return upward ? low : low - 1;
    }
    try {
      return switch (value) {
        case Boolean truth -> truth ? 1 : 0;
        case BigDecimal decimal ->
            Values.unbox(
                type,
                decimal.setScale(type.scale(), upward ? RoundingMode.CEILING : RoundingMode.FLOOR));
        // Rounding a time down loses no stored value at either end.
        default -> Values.unbox(type, value);
      };
    } catch (ArithmeticException beyondTheType) {
      return unbounded;
    }
  }

  private @Nullable Object boxed(long key) {
    if (key == LEAST || key == GREATEST) {
      return null;
    }
    if (ranked != null) {
      return Values.get(ranked, (int) key);
    }
    return type.kind() == Kind.BOOLEAN ? key != 0 : Values.box(type, key);
  }

  private static long keyOf(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  private static double floatOf(long key) {
    return Double.longBitsToDouble(key ^ (key >> 63 >>> 1));
  }
}
