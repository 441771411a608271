package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.expr.range.TemporalRanges;
import dev.isinglass.expr.range.TextRanges;
import dev.isinglass.sdk.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Writes a column's interval as conditions that cannot fail.
final class RangeConditions {
  private RangeConditions() {}

  /// Conditions that are true for every value in `range`, leaving out the ends that `known` has.
  static List<Expr> of(Expr.Column column, Interval range, Interval known) {
    if (range.encloses(known)) {
      return List.of();
    }
    List<Expr> ends = new ArrayList<>();
    if (range.hasValues()) {
      Interval rounded = rounded(range, column.type());
      if (!Objects.deepEquals(range.low(), known.low())) {
        bound(Builtin.GREATER_OR_EQUAL, column, rounded.low()).ifPresent(ends::add);
      }
      if (!Objects.deepEquals(range.high(), known.high())) {
        bound(Builtin.LESS_OR_EQUAL, column, rounded.high()).ifPresent(ends::add);
      }
      if (ends.isEmpty()) {
        return List.of();
      }
    } else {
      ends.add(Expr.FALSE);
    }
    if (!range.mayBeNull() && !range.mayBeNaN()) {
      return ends;
    }
    // A comparison rejects NULL and NaN, so whichever of them can match needs a branch of its own.
    List<Expr> branches = new ArrayList<>(List.of(Exprs.and(ends)));
    if (range.mayBeNull()) {
      branches.add(Exprs.predicate(Builtin.IS_NULL, column));
    }
    if (range.mayBeNaN()) {
      branches.add(Exprs.predicate(Builtin.NOT_EQUAL, column, column));
    }
    return List.of(Exprs.or(branches));
  }

  /// Drops an end that the type cannot hold, before rounding can overflow on it.
  private static Interval rounded(Interval range, DataType type) {
    if (!TemporalRanges.isMoment(type)) {
      return Intervals.roundOutward(range, type);
    }
    Object low = TemporalRanges.isSafe(range.low()) ? range.low() : null;
    Object high = TemporalRanges.isSafe(range.high()) ? range.high() : null;
    return Intervals.roundOutward(Interval.of(range.type(), low, high), type);
  }

  private static Optional<Expr> bound(
      Builtin comparison, Expr.Column column, @Nullable Object end) {
    if (end == null || (end instanceof String text && !TextRanges.isWellFormed(text))) {
      return Optional.empty();
    }
    return Optional.of(Exprs.predicate(comparison, column, new Expr.Literal(end, column.type())));
  }
}
