package dev.isinglass.expr.range;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.function.DoubleUnaryOperator;

/// Interval rules for the functions that run on `java.lang.Math`.
///
/// An argument outside a function's domain is an error, which counts as NULL; see [Bounds].
public final class MathRanges {
  /// `Math` is within an ulp or two of the true value, both here and in the kernel, and the
  /// interpreter and compiled code need not agree. A formula such as that of `asinh` adds a few
  /// roundings.
  private static final int ULPS = 32;

  /// A result among the smallest numbers keeps its error when it is then scaled, as into degrees.
  private static final double LEAST_SLACK = 0x1p-1060;
  private static final Interval ANYTHING = Interval.all(SqlType.DOUBLE);
  private static final Interval NOT_NEGATIVE = Interval.of(0, Double.POSITIVE_INFINITY);

  private MathRanges() {}

  public static Interval isNaN(Interval x) {
    return Interval.ofBoolean(x.mayBeNaN(), x.hasValues(), x.mayBeNull());
  }

  public static Interval isInfinite(Interval x) {
    boolean reaches =
        x.hasValues() && (Double.isInfinite(x.lowDouble()) || Double.isInfinite(x.highDouble()));
    return Interval.ofBoolean(reaches, Intervals.mayBeNonNull(x), x.mayBeNull());
  }

  public static Interval squareRoot(Interval x) {
    return defined(x, 0, Double.POSITIVE_INFINITY).sqrt();
  }

  public static Interval exponential(Interval x) {
    return Intervals.intersection(increasing(x, Math::exp), NOT_NEGATIVE);
  }

  public static Interval increasing(Interval x, DoubleUnaryOperator function) {
    if (!x.hasValues()) {
      return x;
    }
    return Interval.of(
        down(function.applyAsDouble(x.lowDouble())),
        up(function.applyAsDouble(x.highDouble())),
        x.mayBeNull(),
        x.mayBeNaN());
  }

  public static Interval decreasing(Interval x, DoubleUnaryOperator function) {
    return increasing(negated(x), value -> function.applyAsDouble(-value));
  }

  /// A function that is the same for `x` and `-x`, and increases from zero on.
  public static Interval even(Interval x, DoubleUnaryOperator function) {
    if (!x.hasValues()) {
      return x;
    }
    double least = Math.max(0, Math.max(x.lowDouble(), -x.highDouble()));
    return increasing(
        Interval.of(least, Math.max(-x.lowDouble(), x.highDouble()), x.mayBeNull(), x.mayBeNaN()),
        function);
  }

  /// The part of `x` within a function's domain, and NULL for the error if there is more. A range
  /// that rounding or a loose bound has carried outside thus still bounds the result.
  public static Interval defined(Interval x, double least, double most) {
    if (!x.hasValues() || (x.lowDouble() >= least && x.highDouble() <= most)) {
      return x;
    }
    return Intervals.intersection(x, Interval.of(least, most)).withNull(true);
  }

  public static Interval logarithm(Interval x, DoubleUnaryOperator function) {
    return increasing(defined(x, Double.MIN_VALUE, Double.POSITIVE_INFINITY), function);
  }

  /// `log(base, x)`, which fails for the base 1.
  public static Interval logarithmTo(Interval base, Interval x) {
    Interval quotient = logarithm(x, Math::log10).divide(logarithm(base, Math::log10));
    return Intervals.orNull(increasing(quotient, value -> value), base.contains(1.0));
  }

  private static Interval negated(Interval x) {
    return x.hasValues()
        ? Interval.of(-x.highDouble(), -x.lowDouble(), x.mayBeNull(), x.mayBeNaN())
        : x;
  }

  public static Interval power(Interval base, Interval exponent) {
    if (!base.hasValues() || !exponent.hasValues() || exponent.mayBeNaN()) {
      return ANYTHING;
    }
    double low = base.lowDouble();
    double high = base.highDouble();
    double least = exponent.lowDouble();
    double most = exponent.highDouble();
    // A range that holds zero holds -0.0 too, and power(-0.0, -1) is minus infinity.
    if (Double.isInfinite(least)
        || Double.isInfinite(most)
        || (least < 0 && low <= 0 && high >= 0)) {
      return ANYTHING;
    }
    Interval result = Interval.empty(SqlType.DOUBLE);
    if (high >= 0) {
      result = magnitudes(Math.max(0, low), high, least, most);
    }
    if (low < 0) {
      Interval sizes = magnitudes(Math.max(0, -high), -low, least, most);
      boolean whole = least == most && least == Math.rint(least);
      Interval negative = sizes.negate();
      result =
          result.hull(
              !whole
                  ? sizes.hull(negative).withNaN(true).withNull(true)
                  : least % 2 == 0 ? sizes : negative);
    }
    if (base.mayBeNaN()) {
      result = (least <= 0 && most >= 0 ? result.hull(Interval.point(1.0)) : result).withNaN(true);
    }
    return Intervals.orNull(result, base.mayBeNull() || exponent.mayBeNull());
  }

  /// For a base that is not negative, the power is monotonic in each argument.
  private static Interval magnitudes(double low, double high, double least, double most) {
    double a = Math.pow(low, least);
    double b = Math.pow(low, most);
    double c = Math.pow(high, least);
    double d = Math.pow(high, most);
    double largest = up(Math.max(Math.max(a, b), Math.max(c, d)));
    return Interval.of(
        Math.max(0, down(Math.min(Math.min(a, b), Math.min(c, d)))), largest, false, false);
  }

  static double down(double value) {
    double finite = Math.min(value, Double.MAX_VALUE);
    return finite - ULPS * Math.ulp(finite) - LEAST_SLACK;
  }

  static double up(double value) {
    return -down(-value);
  }
}
