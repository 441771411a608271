package dev.isinglass.hooks;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Expr;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Interval rules for the functions that run on `java.lang.Math`.
///
/// An argument outside a function's domain is an error, which counts as NULL; see [Bounds].
final class MathRanges {
  /// `Math` is within one ulp of the true value, both here and in the kernel, and the interpreter
  /// and compiled code need not agree. Doubled, because an ulp doubles at a power of two.
  private static final int ULPS = 4;

  /// Beyond this, `x / 2π` is too coarse to tell where the peaks are.
  private static final double LARGEST_ANGLE = 1e9;

  private static final double TURN_SLACK = 1e-6;
  private static final Interval ANYTHING = Interval.all(SqlType.DOUBLE);
  private static final Interval NOT_NEGATIVE = Interval.of(0, Double.POSITIVE_INFINITY);

  private MathRanges() {}

  static BoundsCompiler.@Nullable Rule rule(Expr.Call call) {
    if (call.type().kind() != Kind.DOUBLE
        || !call.args().stream().allMatch(arg -> arg.type().kind().isFloat())) {
      return null;
    }
    return switch (call.function()) {
      case SQRT ->
          args -> Intervals.orNull(args[0].sqrt(), args[0].hasValues() && args[0].lowDouble() < 0);
      case EXP -> args -> Intervals.intersection(increasing(args[0], Math::exp), NOT_NEGATIVE);
      case ATAN -> args -> increasing(args[0], Math::atan);
      case CBRT -> args -> increasing(args[0], Math::cbrt);
      case DEGREES -> args -> increasing(args[0], Math::toDegrees);
      case RADIANS -> args -> increasing(args[0], Math::toRadians);
      case LN -> args -> logarithm(args[0], Math::log);
      case LOG10 -> args -> logarithm(args[0], Math::log10);
      case LOG -> call.args().size() == 1 ? args -> logarithm(args[0], Math::log10) : null;
      case LOG2 -> args -> increasing(logarithm(args[0], Math::log), ln -> ln / Math.log(2));
      case SIN -> args -> wave(args[0], Math::sin, 0.25);
      case COS -> args -> wave(args[0], Math::cos, 0);
      case POWER -> args -> power(args[0], args[1]);
      default -> null;
    };
  }

  private static Interval increasing(Interval x, DoubleUnaryOperator function) {
    if (!x.hasValues()) {
      return x;
    }
    return Interval.of(
        down(function.applyAsDouble(x.lowDouble())),
        up(function.applyAsDouble(x.highDouble())),
        x.mayBeNull(),
        x.mayBeNaN());
  }

  private static Interval logarithm(Interval x, DoubleUnaryOperator function) {
    Interval result = increasing(x, value -> function.applyAsDouble(Math.max(0, value)));
    return Intervals.orNull(result, x.hasValues() && x.lowDouble() <= 0);
  }

  /// @param peak where in a turn the function is 1, as a fraction of the turn
  private static Interval wave(Interval x, DoubleUnaryOperator function, double peak) {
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

  private static Interval power(Interval base, Interval exponent) {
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
