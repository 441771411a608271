package dev.isinglass.sdk;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

import dev.isinglass.sdk.Expr.Arithmetic.Operator;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on float, integer and decimal intervals. */
final class IntervalArithmetic {
  private static final MathContext DOWN = new MathContext(80, RoundingMode.FLOOR);
  private static final MathContext UP = new MathContext(80, RoundingMode.CEILING);

  private IntervalArithmetic() {}

  static Interval apply(Operator operator, Interval left, Interval right) {
    if (!left.type().isNumeric() || !right.type().isNumeric()) {
      throw new IllegalArgumentException(
          "Arithmetic needs numbers, not " + left.type() + " and " + right.type());
    }
    SqlType type = IntervalCasts.commonType(left.type(), right.type());
    Interval a = left.castTo(type);
    Interval b = right.castTo(type);
    boolean nulls = a.mayBeNull() || b.mayBeNull();
    boolean nans = a.mayBeNaN() || b.mayBeNaN();
    if (!a.hasValues() || !b.hasValues()) {
      return Interval.empty(type).withNull(nulls).withNaN(nans);
    }
    return switch (type) {
      case DOUBLE -> floats(operator, a, b, nulls, nans);
      case BIGINT -> integers(operator, a, b).withNull(nulls);
      default -> decimals(operator, a, b).withNull(nulls);
    };
  }

  static Interval sqrt(Interval x) {
    if (!x.hasValues()) {
      return x;
    }
    if (x.highDouble() < 0) {
      return Interval.point(Double.NaN).withNull(x.mayBeNull());
    }
    return Interval.of(
        Math.max(0, Math.nextDown(Math.sqrt(Math.max(0, x.lowDouble())))),
        Math.nextUp(Math.sqrt(x.highDouble())),
        x.mayBeNull(),
        x.mayBeNaN() || x.lowDouble() < 0);
  }

  static Interval widen(Interval x, double absolute, double relative) {
    if (!(absolute >= 0 && relative >= 0)) {
      throw new IllegalArgumentException("A tolerance cannot be negative");
    }
    if (!x.hasValues() || (absolute == 0 && relative == 0)) {
      return x;
    }
    return Interval.of(
        lower(x.lowDouble(), absolute, relative),
        -lower(-x.highDouble(), absolute, relative),
        x.mayBeNull(),
        x.mayBeNaN());
  }

  private static double lower(double end, double absolute, double relative) {
    double finite = Math.min(end, Double.MAX_VALUE);
    double margin = Rounding.addUp(absolute, -Rounding.multiplyDown(-relative, Math.abs(finite)));
    return Rounding.addDown(finite, -margin);
  }

  private static Interval floats(
      Operator operator, Interval a, Interval b, boolean nulls, boolean nans) {
    return switch (operator) {
      case ADD -> sum(a, b.lowDouble(), b.highDouble(), nulls, nans);
      case SUBTRACT -> sum(a, -b.highDouble(), -b.lowDouble(), nulls, nans);
      case MULTIPLY -> {
        boolean undefined = (holdsZero(a) && isUnbounded(b)) || (holdsZero(b) && isUnbounded(a));
        // Zero times infinity is how a hook undoes x / 0, where x may have had either sign.
        yield undefined
            ? Interval.all(SqlType.DOUBLE).withNull(nulls)
            : corners(Rounding::multiplyDown, a, b, nulls, nans);
      }
      case DIVIDE -> {
        boolean undefined = (holdsZero(a) && holdsZero(b)) || (isUnbounded(a) && isUnbounded(b));
        yield holdsZero(b)
            ? Interval.of(NEGATIVE_INFINITY, POSITIVE_INFINITY, nulls, nans || undefined)
            : corners(Rounding::divideDown, a, b, nulls, nans || undefined);
      }
    };
  }

  private static Interval sum(Interval a, double low, double high, boolean nulls, boolean nans) {
    boolean undefined =
        (a.lowDouble() == NEGATIVE_INFINITY && high == POSITIVE_INFINITY)
            || (a.highDouble() == POSITIVE_INFINITY && low == NEGATIVE_INFINITY);
    return Interval.of(
        Rounding.addDown(a.lowDouble(), low),
        Rounding.addUp(a.highDouble(), high),
        nulls,
        nans || undefined);
  }

  private static Interval corners(
      DoubleBinaryOperator down, Interval a, Interval b, boolean nulls, boolean nans) {
    return Interval.of(
        lowest(down, a.lowDouble(), a.highDouble(), b),
        -lowest(down, -a.lowDouble(), -a.highDouble(), b),
        nulls,
        nans);
  }

  private static double lowest(DoubleBinaryOperator down, double first, double last, Interval b) {
    double low = b.lowDouble();
    double high = b.highDouble();
    return Math.min(
        Math.min(down.applyAsDouble(first, low), down.applyAsDouble(first, high)),
        Math.min(down.applyAsDouble(last, low), down.applyAsDouble(last, high)));
  }

  private static boolean holdsZero(Interval x) {
    return x.lowDouble() <= 0 && x.highDouble() >= 0;
  }

  private static boolean isUnbounded(Interval x) {
    return x.lowDouble() == NEGATIVE_INFINITY || x.highDouble() == POSITIVE_INFINITY;
  }

  private static Interval integers(Operator operator, Interval a, Interval b) {
    long low = b.lowLong();
    long high = b.highLong();
    return switch (operator) {
      case ADD -> integerCorners(IntervalArithmetic::saturatedSum, a, low, high);
      case SUBTRACT -> integerCorners(IntervalArithmetic::saturatedDifference, a, low, high);
      case MULTIPLY -> integerCorners(IntervalArithmetic::saturatedProduct, a, low, high);
      case DIVIDE -> {
        // Zero over zero is how a hook undoes x * 0, where x may have been anything.
        if (holdsZero(b) && (b.isPoint() || holdsZero(a))) {
          yield Interval.all(SqlType.BIGINT);
        }
        LongBinaryOperator quotient = (x, y) -> y == -1 ? saturatedDifference(0, x) : x / y;
        Interval result = Interval.empty(SqlType.BIGINT);
        if (low < 0) {
          result = integerCorners(quotient, a, low, Math.min(high, -1));
        }
        yield high > 0 ? result.hull(integerCorners(quotient, a, Math.max(low, 1), high)) : result;
      }
    };
  }

  private static Interval integerCorners(
      LongBinaryOperator operation, Interval a, long low, long high) {
    long p = operation.applyAsLong(a.lowLong(), low);
    long q = operation.applyAsLong(a.lowLong(), high);
    long r = operation.applyAsLong(a.highLong(), low);
    long s = operation.applyAsLong(a.highLong(), high);
    return Interval.of(
        Math.min(Math.min(p, q), Math.min(r, s)), Math.max(Math.max(p, q), Math.max(r, s)), false);
  }

  private static long saturatedSum(long x, long y) {
    long sum = x + y;
    return ((x ^ sum) & (y ^ sum)) < 0 ? limit(x >= 0) : sum;
  }

  private static long saturatedDifference(long x, long y) {
    long difference = x - y;
    return ((x ^ y) & (x ^ difference)) < 0 ? limit(x >= 0) : difference;
  }

  private static long saturatedProduct(long x, long y) {
    long product = x * y;
    long high = Math.multiplyHigh(x, y);
    return high == product >> 63 ? product : limit(high >= 0);
  }

  private static long limit(boolean positive) {
    return positive ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  private static Interval decimals(Operator operator, Interval a, Interval b) {
    return switch (operator) {
      case ADD ->
          Interval.of(
              SqlType.DECIMAL,
              ends(BigDecimal::add, a.low(), b.low()),
              ends(BigDecimal::add, a.high(), b.high()));
      case SUBTRACT ->
          Interval.of(
              SqlType.DECIMAL,
              ends(BigDecimal::subtract, a.low(), b.high()),
              ends(BigDecimal::subtract, a.high(), b.low()));
      case MULTIPLY, DIVIDE -> decimalCorners(operator, a, b);
    };
  }

  private static Interval decimalCorners(Operator operator, Interval a, Interval b) {
    boolean product = operator == Operator.MULTIPLY;
    if (!(a.low() instanceof BigDecimal p
            && a.high() instanceof BigDecimal q
            && b.low() instanceof BigDecimal r
            && b.high() instanceof BigDecimal s)
        || (!product && r.signum() * s.signum() <= 0)) {
      // Floats already know what an unbounded end or a zero divisor does to the signs.
      return apply(operator, IntervalCasts.toDouble(a), b).castTo(SqlType.DECIMAL);
    }
    BinaryOperator<BigDecimal> down = product ? BigDecimal::multiply : (x, y) -> x.divide(y, DOWN);
    BinaryOperator<BigDecimal> up = product ? BigDecimal::multiply : (x, y) -> x.divide(y, UP);
    return Interval.of(
        SqlType.DECIMAL,
        Collections.min(
            List.of(down.apply(p, r), down.apply(p, s), down.apply(q, r), down.apply(q, s))),
        Collections.max(List.of(up.apply(p, r), up.apply(p, s), up.apply(q, r), up.apply(q, s))));
  }

  private static @Nullable BigDecimal ends(
      BinaryOperator<BigDecimal> operation, @Nullable Object x, @Nullable Object y) {
    return x == null || y == null ? null : operation.apply((BigDecimal) x, (BigDecimal) y);
  }
}
