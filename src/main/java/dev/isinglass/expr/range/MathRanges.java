package dev.isinglass.expr.range;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.function.DoubleUnaryOperator;

/// Interval rules for the functions that run on `java.lang.Math`.
///
/// An argument outside a function's domain is an error, which counts as NULL; see [Bounds].
public final class MathRanges {
  /// `Math` is within one ulp of the true value, both here and in the kernel, and the interpreter
  /// and compiled code need not agree. Doubled, because an ulp doubles at a power of two.
  private static final int ULPS = 4;

  /// Beyond this, `x / 2π` is too coarse to tell where the peaks are.
  private static final double LARGEST_ANGLE = 1e9;

  private static final double TURN_SLACK = 1e-6;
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
    return Intervals.orNull(x.sqrt(), x.hasValues() && x.lowDouble() < 0);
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

  public static Interval logarithm(Interval x, DoubleUnaryOperator function) {
    Interval result = increasing(x, value -> function.applyAsDouble(Math.max(0, value)));
    return Intervals.orNull(result, x.hasValues() && x.lowDouble() <= 0);
  }

  /// A sine or cosine, which is 1 at the fraction `peak` of each turn.
  public static Interval wave(Interval x, DoubleUnaryOperator function, double peak) {
    if (!x.hasValues()) {
      return x;
    }
    double low = x.lowDouble();
    double high = x.highDouble();
    if (Math.max(-low, high) > LARGEST_ANGLE) {
      boolean infinite = Double.isInfinite(low) || Double.isInfinite(high);
      return Interval.of(-1.0, 1.0, x.mayBeNull() || infinite, x.mayBeNaN() || infinite);
    }
    double first = function.applyAsDouble(low);
    double last = function.applyAsDouble(high);
    return Interval.of(
        passes(low, high, peak + 0.5) ? -1 : Math.max(-1, down(Math.min(first, last))),
        passes(low, high, peak) ? 1 : Math.min(1, up(Math.max(first, last))),
        x.mayBeNull(),
        x.mayBeNaN());
  }

  private static boolean passes(double low, double high, double phase) {
    return Math.ceil(low / Math.TAU - phase - TURN_SLACK) <= high / Math.TAU - phase + TURN_SLACK;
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

  private static double down(double value) {
    double finite = Math.min(value, Double.MAX_VALUE);
    return finite - ULPS * Math.ulp(finite);
  }

  private static double up(double value) {
    return -down(-value);
  }
}
