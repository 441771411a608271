package dev.isinglass.plugin.derive;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;

/// Java's operators on ranges of reals. Rounding to nearest keeps order, so an operator applied to
/// the ends gives the exact ends of what the body can compute, with no outward step.
final class RealRanges {
  private RealRanges() {}

  static void run(RangeStep step, RangeRegisters ranges) {
    int result = step.result();
    int x = step.first();
    int y = step.second();
    switch (step.operation()) {
      case SELECT -> {
        ranges.setNoReals(result, false);
        if (ranges.mayBeTrue(x)) {
          include(ranges, result, y);
        }
        if (ranges.mayBeFalse(x)) {
          include(ranges, result, step.third());
        }
      }
      case LESS, AT_MOST, EQUAL -> compare(step, ranges);
      case IS_NAN -> ranges.setTruth(result, ranges.mayBeNaN(x), ranges.hasReals(x));
      case BELOW, ABOVE -> restrict(step, ranges);
      case NEAR -> near(step, ranges);
      case TRUNCATE, ROUND -> toWholes(step, ranges);
      default -> {
        boolean nan = ranges.mayBeNaN(x) || ranges.mayBeNaN(y);
        if (ranges.hasReals(x) && ranges.hasReals(y)) {
          calculate(step, ranges, nan);
        } else {
          ranges.setNoReals(result, nan);
        }
        if (nan) {
          CurveRanges.addResultsOfNaN(step, ranges);
        }
      }
    }
  }

  private static void calculate(RangeStep step, RangeRegisters ranges, boolean nan) {
    int result = step.result();
    double a = ranges.low(step.first());
    double b = ranges.high(step.first());
    double c = ranges.low(step.second());
    double d = ranges.high(step.second());
    switch (step.operation()) {
      case ADD -> add(ranges, result, a, b, c, d, nan);
      case SUBTRACT -> add(ranges, result, a, b, -d, -c, nan);
      case MULTIPLY ->
          corners(
              ranges,
              result,
              a * c,
              a * d,
              b * c,
              b * d,
              nan
                  || (ranges.holdsInfinity(step.first()) && ranges.holdsZero(step.second()))
                  || (ranges.holdsInfinity(step.second()) && ranges.holdsZero(step.first())));
      case DIVIDE -> {
        boolean undefined =
            nan || (ranges.holdsInfinity(step.first()) && ranges.holdsInfinity(step.second()));
        if (ranges.holdsZero(step.second())) {
          // Even [0, 1] may hold -0.0.
          ranges.setAllReals(result, undefined || ranges.holdsZero(step.first()));
        } else {
          corners(ranges, result, a / c, a / d, b / c, b / d, undefined);
        }
      }
      case REMAINDER -> {
        boolean undefined =
            nan || ranges.holdsInfinity(step.first()) || ranges.holdsZero(step.second());
        double divisor = Math.max(-c, d);
        if (c == d && (a >= 0 || b <= 0) && b - a < divisor && a % c <= b % c) {
          ranges.setReals(result, a % c, b % c, undefined);
        } else {
          ranges.setReals(
              result,
              Math.min(0, Math.max(a, -divisor)),
              Math.max(0, Math.min(b, divisor)),
              undefined);
        }
      }
      case NEGATE -> ranges.setReals(result, -b, -a, nan);
      case ABSOLUTE -> ranges.setReals(result, Math.max(0, Math.max(a, -b)), Math.max(-a, b), nan);
      case MINIMUM -> ranges.setReals(result, Math.min(a, c), Math.min(b, d), nan);
      case MAXIMUM -> ranges.setReals(result, Math.max(a, c), Math.max(b, d), nan);
      case TO_FLOAT -> ranges.setReals(result, (float) a, (float) b, nan);
      default -> CurveRanges.calculate(step, ranges, nan);
    }
  }

  private static void add(
      RangeRegisters ranges, int result, double a, double b, double c, double d, boolean nan) {
    double low = a + c;
    double high = b + d;
    ranges.setReals(
        result,
        Double.isNaN(low) ? NEGATIVE_INFINITY : low,
        Double.isNaN(high) ? POSITIVE_INFINITY : high,
        nan || Double.isNaN(a + d) || Double.isNaN(b + c));
  }

  /// A corner that is NaN, as zero times infinity is, has zeros beside it.
  private static void corners(
      RangeRegisters ranges, int result, double p, double q, double r, double s, boolean nan) {
    double low = Math.min(Math.min(p, q), Math.min(r, s));
    if (Double.isNaN(low)) {
      corners(ranges, result, orZero(p), orZero(q), orZero(r), orZero(s), true);
    } else {
      ranges.setReals(result, low, Math.max(Math.max(p, q), Math.max(r, s)), nan);
    }
  }

  private static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }

  private static void include(RangeRegisters ranges, int result, int other) {
    ranges.addReals(result, ranges.low(other), ranges.high(other), ranges.mayBeNaN(other));
  }

  private static void compare(RangeStep step, RangeRegisters ranges) {
    double a = ranges.low(step.first());
    double b = ranges.high(step.first());
    double c = ranges.low(step.second());
    double d = ranges.high(step.second());
    boolean any = a <= b && c <= d;
    boolean nan = ranges.mayBeNaN(step.first()) || ranges.mayBeNaN(step.second());
    switch (step.operation()) {
      case LESS -> ranges.setTruth(step.result(), any && a < d, nan || (any && b >= c));
      case AT_MOST -> ranges.setTruth(step.result(), any && a <= d, nan || (any && b > c));
      default ->
          ranges.setTruth(step.result(), any && a <= d && c <= b, nan || (any && (a < d || c < b)));
    }
  }

  private static void restrict(RangeStep step, RangeRegisters ranges) {
    int limit = step.second();
    boolean strictly = (step.tag() & TermOperation.STRICTLY) != 0;
    boolean unlessNaN = (step.tag() & TermOperation.UNLESS_NAN) != 0;
    double low = ranges.low(step.first());
    double high = ranges.high(step.first());
    if (!(unlessNaN && ranges.mayBeNaN(limit))) {
      if (step.operation() == TermOperation.BELOW) {
        high = Math.min(high, strictly ? Math.nextDown(ranges.high(limit)) : ranges.high(limit));
      } else {
        low = Math.max(low, strictly ? Math.nextUp(ranges.low(limit)) : ranges.low(limit));
      }
    }
    ranges.setReals(step.result(), low, high, unlessNaN && ranges.mayBeNaN(step.first()));
  }

  private static void near(RangeStep step, RangeRegisters ranges) {
    double low = ranges.low(step.first());
    double high = ranges.high(step.first());
    double slack = ranges.high(step.third());
    if (ranges.hasReals(step.second()) && Double.isFinite(slack)) {
      low = Math.max(low, ranges.low(step.second()) - slack);
      high = Math.min(high, ranges.high(step.second()) + slack);
    }
    ranges.setReals(step.result(), low, high, ranges.mayBeNaN(step.first()));
  }

  /// Both conversions stop at the ends of a long, and take NaN to zero.
  private static void toWholes(RangeStep step, RangeRegisters ranges) {
    double low = ranges.low(step.first());
    double high = ranges.high(step.first());
    if (step.operation() == TermOperation.ROUND) {
      ranges.setWholes(step.result(), Math.round(low), Math.round(high));
    } else {
      ranges.setWholes(step.result(), (long) low, (long) high);
    }
    if (ranges.mayBeNaN(step.first())) {
      ranges.addWholes(step.result(), 0, 0);
    }
  }
}
