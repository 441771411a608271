package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.TemporalRanges;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.math.BigDecimal;
import java.util.Optional;

/// Intervals through casts, in both directions. Casts are many-to-one, so both round outward.
final class CastRanges {
  /// A float becomes a decimal by way of its printed digits: at least 15, or 6 for a REAL.
  private static final double DOUBLE_DIGITS = 1e-14;

  private static final double REAL_DIGITS = 1e-5;

  /// A decimal becomes a float by a conversion and a division, each of which rounds.
  private static final double TWO_ROUNDINGS = 0x1p-50;

  private static final Interval ONE_EITHER_WAY = Interval.of(-1L, 1L, false);

  private CastRanges() {}

  /// What casting the values `x` can give. A cast that fails counts as NULL.
  static Interval forward(Interval x, DataType from, DataType to) {
    if (!Intervals.mayBeNonNull(x)) {
      return Intervals.onlyNull(to);
    }
    if (from.equals(to)) {
      return x;
    }
    if (TemporalRanges.isMoment(from) && TemporalRanges.isMoment(to)) {
      return TemporalRanges.result(x, to);
    }
    if (!from.kind().isNumeric() || !to.kind().isNumeric()) {
      // Text keeps no order: '10' sorts before '9'.
      return Intervals.open(to);
    }
    Interval cast = withConversionError(x, from, to).castTo(Intervals.open(to).type());
    boolean mayFail =
        to.kind().isInteger()
            ? x.mayBeNaN() || (x.type() != SqlType.BIGINT && reaches(x, 0x1p63))
            : to.kind() == Kind.DECIMAL
                ? x.mayBeNaN()
                : to.kind() == Kind.REAL && reaches(x, Float.MAX_VALUE);
    return Intervals.orNull(Intervals.result(cast, to), mayFail);
  }

  /// The values whose cast can be in `wanted`; empty if the cast keeps no order.
  static Optional<Interval> backward(Interval wanted, DataType from, DataType to) {
    boolean moments = TemporalRanges.isMoment(from) && TemporalRanges.isMoment(to);
    if (!moments && !(from.kind().isNumeric() && to.kind().isNumeric())) {
      return Optional.empty();
    }
    if (!wanted.hasValues()) {
      return Optional.of(Intervals.withFlagsOf(Intervals.empty(from), wanted));
    }
    if (moments) {
      return Optional.of(TemporalRanges.convert(TemporalRanges.beforeRounding(wanted, to), from));
    }
    boolean exact =
        (from.kind().isInteger() && to.kind().isInteger())
            || (from.kind() == Kind.REAL && to.kind() == Kind.DOUBLE);
    Interval source = exact ? wanted : withConversionError(beforeRounding(wanted, to), from, to);
    return Optional.of(
        Intervals.withFlagsOf(Intervals.intersection(Intervals.open(from), source), wanted));
  }

  /// The exact numbers that a result of this type can have been rounded from, to end in `wanted`.
  static Interval beforeRounding(Interval wanted, DataType type) {
    if (!wanted.hasValues()) {
      return wanted;
    }
    if (type.kind().isFloat()) {
      Interval stepped =
          Interval.of(Math.nextDown(wanted.lowDouble()), Math.nextUp(wanted.highDouble()));
      return Intervals.roundOutward(Intervals.withFlagsOf(stepped, wanted), type);
    }
    if (type.kind() == Kind.DECIMAL) {
      BigDecimal unit = BigDecimal.valueOf(1, type.scale());
      return wanted.add(Interval.of(SqlType.DECIMAL, unit.negate(), unit).values());
    }
    return wanted.add(ONE_EITHER_WAY);
  }

  private static Interval withConversionError(Interval x, DataType from, DataType to) {
    if (from.kind().isFloat() && to.kind() == Kind.DECIMAL) {
      return x.widen(0, from.kind() == Kind.REAL ? REAL_DIGITS : DOUBLE_DIGITS);
    }
    return from.kind() == Kind.DECIMAL && to.kind().isFloat() ? x.widen(0, TWO_ROUNDINGS) : x;
  }

  private static boolean reaches(Interval x, double magnitude) {
    return x.hasValues() && Math.max(-x.lowDouble(), x.highDouble()) >= magnitude;
  }
}
