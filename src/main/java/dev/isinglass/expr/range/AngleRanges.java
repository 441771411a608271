package dev.isinglass.expr.range;

import static dev.isinglass.expr.range.MathRanges.down;
import static dev.isinglass.expr.range.MathRanges.up;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/// Interval rules for the circular functions, for angles of which `turn` make a full circle.
public record AngleRanges(double turn) {
  public static final AngleRanges RADIANS = new AngleRanges(Math.TAU);
  public static final AngleRanges DEGREES = new AngleRanges(360);

  /// Beyond this, `x / turn` is too coarse to tell where the peaks and poles are.
  private static final double LARGEST_ANGLE = 1e9;

  private static final double TURN_SLACK = 1e-6;

  /// A sine or cosine, which is 1 at the fraction `peak` of each turn.
  public BoundsRule wave(DoubleUnaryOperator function, double peak) {
    return args -> {
      Interval x = args[0];
      if (!x.hasValues()) {
        return x;
      }
      double first = function.applyAsDouble(x.lowDouble());
      double last = function.applyAsDouble(x.highDouble());
      return result(
          x,
          passes(x, peak + 0.5) ? -1 : Math.max(-1, down(Math.min(first, last))),
          passes(x, peak) ? 1 : Math.min(1, up(Math.max(first, last))));
    };
  }

  /// A tangent or cotangent: monotonic between its poles, at the fraction `pole` of each turn and
  /// half a turn later.
  public BoundsRule betweenPoles(DoubleUnaryOperator function, double pole) {
    return args -> {
      Interval x = args[0];
      if (!x.hasValues()) {
        return x;
      }
      if (passes(x, pole) || passes(x, pole + 0.5)) {
        return result(x, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
      }
      double first = function.applyAsDouble(x.lowDouble());
      double last = function.applyAsDouble(x.highDouble());
      return result(x, down(Math.min(first, last)), up(Math.max(first, last)));
    };
  }

  /// `atan2(y, x)`: a box's extreme angles are at its corners, unless it touches the negative half
  /// of the x axis, where the angle jumps. A range that holds zero holds -0.0 too, so the origin
  /// counts.
  public BoundsRule direction(DoubleBinaryOperator function) {
    return args -> {
      Interval y = args[0];
      Interval x = args[1];
      boolean mayBeNull = y.mayBeNull() || x.mayBeNull();
      boolean mayBeNaN = y.mayBeNaN() || x.mayBeNaN();
      if (!y.hasValues() || !x.hasValues()) {
        return Interval.empty(SqlType.DOUBLE).withNull(mayBeNull).withNaN(mayBeNaN);
      }
      if (x.lowDouble() <= 0 && y.lowDouble() <= 0 && y.highDouble() >= 0) {
        return Interval.of(down(-turn / 2), up(turn / 2), mayBeNull, mayBeNaN);
      }
      double a = function.applyAsDouble(y.lowDouble(), x.lowDouble());
      double b = function.applyAsDouble(y.lowDouble(), x.highDouble());
      double c = function.applyAsDouble(y.highDouble(), x.lowDouble());
      double d = function.applyAsDouble(y.highDouble(), x.highDouble());
      return Interval.of(
          down(Math.min(Math.min(a, b), Math.min(c, d))),
          up(Math.max(Math.max(a, b), Math.max(c, d))),
          mayBeNull,
          mayBeNaN);
    };
  }

  /// Whether the range may hold an angle at this fraction of some turn.
  private boolean passes(Interval x, double phase) {
    double low = x.lowDouble();
    double high = x.highDouble();
    return Math.max(-low, high) > LARGEST_ANGLE
        || Math.ceil(low / turn - phase - TURN_SLACK) <= high / turn - phase + TURN_SLACK;
  }

  /// An infinite angle gives NaN.
  private static Interval result(Interval x, double low, double high) {
    boolean infinite = Double.isInfinite(x.lowDouble()) || Double.isInfinite(x.highDouble());
    return Interval.of(low, high, x.mayBeNull(), x.mayBeNaN() || infinite);
  }
}
