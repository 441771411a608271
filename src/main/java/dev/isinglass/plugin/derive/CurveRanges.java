package dev.isinglass.plugin.derive;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

/// The functions of `Math` and `StrictMath` on ranges of reals. Most may be off by up to two and a
/// half steps, both here and in the body, so their ends move outward by sixteen.
final class CurveRanges {
  private static final double ERROR = 0x1p-48;

  /// Beyond it an angle's place in its turn is too vague for [#passes].
  private static final double LARGEST_ANGLE = 1e9;

  private CurveRanges() {}

  /// The first two operands have values.
  ///
  /// @param nan whether one of them may be NaN
  static void calculate(RangeStep step, RangeRegisters ranges, boolean nan) {
    int result = step.result();
    double a = ranges.low(step.first());
    double b = ranges.high(step.first());
    double c = ranges.low(step.second());
    double d = ranges.high(step.second());
    switch (step.operation()) {
      case CURVE -> curve(Curve.ofTag(step.tag()), ranges, result, a, b, nan);
      case SINE -> wave(true, ranges, result, a, b, nan || ranges.holdsInfinity(step.first()));
      case COSINE -> wave(false, ranges, result, a, b, nan || ranges.holdsInfinity(step.first()));
      case TANGENT -> {
        if (passes(a, b, Math.PI / 2, Math.PI)) {
          ranges.setAllReals(result, nan || ranges.holdsInfinity(step.first()));
        } else {
          between(ranges, result, Math.tan(a), Math.tan(b), nan);
        }
      }
      case POWER -> power(ranges, result, a, b, c, d, nan);
      case ARCTANGENT -> arctangent(ranges, result, a, b, c, d, nan);
      // Its operands are magnitudes.
      case HYPOTENUSE -> magnitudes(ranges, result, Math.hypot(a, c), Math.hypot(b, d), nan);
      case FUSED_MULTIPLY_ADD -> fused(step, ranges, nan);
      default -> throw new IllegalStateException(step.operation() + " does not take reals");
    }
  }

  /// `pow(NaN, 0)` is 1, and `hypot(NaN, Infinity)` is infinite.
  static void addResultsOfNaN(RangeStep step, RangeRegisters ranges) {
    if (step.operation() == TermOperation.POWER && ranges.holdsZero(step.second())) {
      ranges.addReals(step.result(), 1, 1, true);
    } else if (step.operation() == TermOperation.HYPOTENUSE
        && (ranges.holdsInfinity(step.first()) || ranges.holdsInfinity(step.second()))) {
      ranges.addReals(step.result(), POSITIVE_INFINITY, POSITIVE_INFINITY, true);
    }
  }

  private static void curve(
      Curve curve, RangeRegisters ranges, int result, double low, double high, boolean nan) {
    boolean undefined = nan || low < curve.first || high > curve.last;
    double from = Math.max(low, curve.first);
    double to = Math.min(high, curve.last);
    if (from > to) {
      ranges.setNoReals(result, undefined);
      return;
    }
    double first = curve.at(from);
    double last = from == to ? first : curve.at(to);
    if (curve.exact) {
      ranges.setReals(result, first, last, undefined);
    } else if (curve == Curve.EXPONENTIAL || curve == Curve.ARCCOSINE) {
      magnitudes(ranges, result, first, last, undefined);
    } else {
      between(ranges, result, first, last, undefined);
    }
  }

  private static void wave(
      boolean sine, RangeRegisters ranges, int result, double low, double high, boolean nan) {
    double crest = sine ? Math.PI / 2 : 0;
    boolean top = passes(low, high, crest, Math.TAU);
    boolean bottom = passes(low, high, crest + Math.PI, Math.TAU);
    if (top && bottom) {
      ranges.setReals(result, -1, 1, nan);
      return;
    }
    double first = sine ? Math.sin(low) : Math.cos(low);
    double last = low == high ? first : sine ? Math.sin(high) : Math.cos(high);
    ranges.setReals(
        result,
        bottom ? -1 : Math.max(-1, down(Math.min(first, last))),
        top ? 1 : Math.min(1, up(Math.max(first, last))),
        nan);
  }

  /// Whether the range may hold `phase` plus some whole number of periods.
  private static boolean passes(double low, double high, double phase, double period) {
    return low < -LARGEST_ANGLE
        || high > LARGEST_ANGLE
        || Math.floor((high - phase) / period + 1e-6) >= (low - phase) / period - 1e-6;
  }

  /// Bases from `a` to `b`, exponents from `c` to `d`.
  private static void power(
      RangeRegisters ranges, int result, double a, double b, double c, double d, boolean nan) {
    if (c == d && Double.isFinite(c)) {
      if (c % 2 == 0) {
        double nearest = Math.max(0, Math.max(a, -b));
        magnitudes(ranges, result, Math.pow(nearest, c), Math.pow(Math.max(-a, b), c), nan);
      } else if (c % 1 != 0) {
        ranges.setNoReals(result, true);
        if (b >= 0) {
          magnitudes(ranges, result, Math.pow(Math.max(0, a), c), Math.pow(b, c), nan || a < 0);
        }
        if (a == NEGATIVE_INFINITY) {
          ranges.addReals(result, Math.pow(a, c), Math.pow(a, c), true);
        }
      } else if (c < 0 && a <= 0 && b >= 0) {
        ranges.setAllReals(result, nan);
      } else {
        between(ranges, result, Math.pow(a, c), Math.pow(b, c), nan);
      }
    } else if (a > 0 || (a == 0 && c >= 0)) {
      // One to an infinite power is NaN, with ones beside it.
      boolean undefined = a <= 1 && b >= 1 && (Double.isInfinite(c) || Double.isInfinite(d));
      double p = a == 1 ? 1 : Math.pow(a, c);
      double q = a == 1 ? 1 : Math.pow(a, d);
      double r = b == 1 ? 1 : Math.pow(b, c);
      double s = b == 1 ? 1 : Math.pow(b, d);
      magnitudes(ranges, result, least(p, q, r, s), -least(-p, -q, -r, -s), nan || undefined);
    } else {
      ranges.setAllReals(result, true);
    }
  }

  /// Ordinates from `a` to `b`, abscissas from `c` to `d`.
  private static void arctangent(
      RangeRegisters ranges, int result, double a, double b, double c, double d, boolean nan) {
    if (a <= 0 && b >= 0 && c <= 0) {
      // The sign of a zero decides on which side of the cut the angle falls.
      between(ranges, result, -Math.PI, Math.PI, nan);
    } else if (a >= 0 && c >= 0) {
      between(ranges, result, Math.atan2(a, d), Math.atan2(b, c), nan);
    } else {
      double p = Math.atan2(a, c);
      double q = Math.atan2(a, d);
      double r = Math.atan2(b, c);
      double s = Math.atan2(b, d);
      between(ranges, result, least(p, q, r, s), -least(-p, -q, -r, -s), nan);
    }
  }

  private static void fused(RangeStep step, RangeRegisters ranges, boolean nan) {
    int addend = step.third();
    ranges.setNoReals(step.result(), nan || ranges.mayBeNaN(addend));
    if (ranges.holdsInfinity(step.first())
        || ranges.holdsInfinity(step.second())
        || ranges.holdsInfinity(addend)) {
      ranges.setAllReals(step.result(), true);
    } else if (ranges.hasReals(addend)) {
      for (int corner = 0; corner < 4; corner++) {
        double x = corner < 2 ? ranges.low(step.first()) : ranges.high(step.first());
        double y = corner % 2 == 0 ? ranges.low(step.second()) : ranges.high(step.second());
        ranges.addReals(
            step.result(),
            Math.fma(x, y, ranges.low(addend)),
            Math.fma(x, y, ranges.high(addend)),
            false);
      }
    }
  }

  private static double least(double p, double q, double r, double s) {
    return Math.min(Math.min(p, q), Math.min(r, s));
  }

  private static void between(RangeRegisters ranges, int result, double p, double q, boolean nan) {
    ranges.setReals(result, down(Math.min(p, q)), up(Math.max(p, q)), nan);
  }

  /// As [#between], for a function that is never negative.
  private static void magnitudes(
      RangeRegisters ranges, int result, double p, double q, boolean nan) {
    ranges.setReals(result, Math.max(0, down(Math.min(p, q))), up(Math.max(p, q)), nan);
  }

  private static double down(double value) {
    double finite = Math.min(value, Double.MAX_VALUE);
    return finite - (Math.abs(finite) * ERROR + Double.MIN_NORMAL);
  }

  private static double up(double value) {
    return -down(-value);
  }
}
