package dev.isinglass.sdk;

import static dev.isinglass.sdk.Interval.ofBoolean;

/** Comparisons and connectives on intervals, in three-valued logic. */
final class IntervalLogic {
  private IntervalLogic() {}

  static Interval compare(Expr.Comparison.Operator operator, Interval left, Interval right) {
    SqlType common = IntervalCasts.commonType(left.type(), right.type());
    Interval a = left.castTo(common);
    Interval b = right.castTo(common);
    boolean values = a.hasValues() && b.hasValues();
    boolean less = values && a.compareEnds(false, b, true) < 0;
    boolean greater = values && a.compareEnds(true, b, false) > 0;
    boolean equal = values && a.overlaps(b);
    boolean unordered = (a.mayBeNaN() && mayBeNonNull(b)) || (b.mayBeNaN() && a.hasValues());
    boolean nulls = a.mayBeNull() || b.mayBeNull();
    return switch (operator) {
      case EQUAL -> ofBoolean(equal, less || greater || unordered, nulls);
      case NOT_EQUAL -> ofBoolean(less || greater || unordered, equal, nulls);
      case LESS -> ofBoolean(less, equal || greater || unordered, nulls);
      case LESS_OR_EQUAL -> ofBoolean(less || equal, greater || unordered, nulls);
      case GREATER -> ofBoolean(greater, equal || less || unordered, nulls);
      case GREATER_OR_EQUAL -> ofBoolean(greater || equal, less || unordered, nulls);
    };
  }

  static Interval and(Interval a, Interval b) {
    return ofBoolean(
        a.mayBeTrue() && b.mayBeTrue(),
        a.mayBeFalse() || b.mayBeFalse(),
        (a.mayBeNull() && (b.mayBeTrue() || b.mayBeNull())) || (b.mayBeNull() && a.mayBeTrue()));
  }

  static Interval isNull(Interval x) {
    return ofBoolean(x.mayBeNull(), mayBeNonNull(x), false);
  }

  private static boolean mayBeNonNull(Interval x) {
    return x.hasValues() || x.mayBeNaN();
  }
}
