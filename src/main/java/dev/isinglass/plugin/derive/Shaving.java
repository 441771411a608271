package dev.isinglass.plugin.derive;

import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import java.util.ArrayList;
import java.util.List;

/// Propagate from bounds alone: bisection cuts from each end of each argument the pieces whose
/// bounds miss the wanted results. Nothing is inverted, so no rounding can be forgotten. A piece in
/// which the body may throw is kept, and its query still fails.
final class Shaving {
  /// For a bounded range of floats, which a join gives for each of its boxes. Any other range is
  /// searched to its last value.
  private static final int HALVINGS = 8;

  private final BodyFormula formula;
  private final Interval wanted;
  private final RangeRegisters ranges;
  private final int position;
  private final Interval argument;
  private final boolean real;

  private Shaving(
      BodyFormula formula,
      Interval wanted,
      RangeRegisters ranges,
      int position,
      Interval argument) {
    this.formula = formula;
    this.wanted = wanted;
    this.ranges = ranges;
    this.position = position;
    this.argument = argument;
    real = argument.type() == SqlType.DOUBLE;
  }

  /// @param wanted neither NULL nor NaN
  static List<Interval> narrow(BodyFormula formula, Interval wanted, List<Interval> arguments) {
    RangeRegisters ranges = formula.load(arguments);
    if (formula.excludes(ranges, wanted)) {
      return arguments.stream().map(argument -> Interval.empty(argument.type())).toList();
    }
    List<Interval> narrowed = new ArrayList<>();
    for (Interval argument : arguments) {
      Interval kept = new Shaving(formula, wanted, ranges, narrowed.size(), argument).kept();
      formula.set(ranges, narrowed.size(), kept);
      narrowed.add(kept);
    }
    return narrowed;
  }

  private Interval kept() {
    Interval none = Interval.empty(argument.type());
    return keptValues()
        .withNaN(argument.mayBeNaN() && !excludes(none.withNaN(true)))
        .withNull(argument.mayBeNull() && !excludes(none.withNull(true)));
  }

  private Interval keptValues() {
    if (!argument.hasValues() || argument.isPoint()) {
      return argument;
    }
    if (argument.type() == SqlType.BOOLEAN) {
      return Interval.ofBoolean(
          !excludes(Interval.point(true)), !excludes(Interval.point(false)), false);
    }
    long first = real ? rungOf(argument.lowDouble()) : argument.lowLong();
    long last = real ? rungOf(argument.highDouble()) : argument.highLong();
    long low = shave(first, last);
    return between(low, shave(last, low));
  }

  /// A rung from `end` toward `other`, with nothing wanted on the near side of it.
  private long shave(long end, long other) {
    if (!excludes(between(end, end))) {
      return end;
    }
    long direction = Long.compare(other, end);
    double width = real ? argument.highDouble() - argument.lowDouble() : Double.NaN;
    boolean bounded = width > Double.MIN_NORMAL && width < Double.MAX_VALUE;
    long near = end;
    long far = other;
    for (int step = 0; near != far && (!bounded || step < HALVINGS); step++) {
      long middle =
          bounded
              ? rungOf(valueAt(near) + (valueAt(far) - valueAt(near)) / 2)
              : (near & far) + ((near ^ far) >> 1);
      middle = middle == far ? near : middle;
      if (excludes(between(near, middle))) {
        near = middle + direction;
      } else {
        far = middle;
      }
    }
    return near;
  }

  private boolean excludes(Interval piece) {
    formula.set(ranges, position, piece);
    return formula.excludes(ranges, wanted);
  }

  private Interval between(long one, long other) {
    long low = Math.min(one, other);
    long high = Math.max(one, other);
    return real
        ? Interval.of(valueAt(low), valueAt(high), false, false)
        : Interval.of(low, high, false);
  }

  /// Numbers the doubles in order, with one rung for both zeros.
  private static long rungOf(double value) {
    long magnitude = Double.doubleToRawLongBits(Math.abs(value));
    return value < 0 ? -magnitude : magnitude;
  }

  private static double valueAt(long rung) {
    double magnitude = Double.longBitsToDouble(Math.abs(rung));
    return rung < 0 ? -magnitude : magnitude;
  }
}
