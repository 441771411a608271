package dev.isinglass.storage.prune;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.range.Intervals;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.SqlType;
import org.jspecify.annotations.Nullable;

/// Ranks row groups by the best first key that each could offer to an `ORDER BY … LIMIT`.
public final class TopKOrder {
  /// The kinds of key, in the order of the sort in question.
  private enum Tier {
    LEADING_NULL,
    LEADING_NAN,
    UNBOUNDED,
    VALUE,
    TRAILING_NAN,
    TRAILING_NULL
  }

  private record Rank(Tier tier, @Nullable Object value) {}

  private final SqlType order;
  private final boolean descending;
  private final boolean nullsFirst;

  /// An order of keys of an [ordered][Intervals#isOrdered] type.
  public TopKOrder(DataType type, boolean descending, boolean nullsFirst) {
    this.order = Intervals.sqlType(type).orElseThrow();
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  /// Puts the more promising of two row groups first, given what the key can be in each.
  ///
  /// It goes by ordinary values. A group that may hold a leading NULL or NaN is read in any case,
  /// and seldom has one, so it is the values that tighten the cut-off.
  public int compare(Interval keys, Interval other) {
    return compare(bestOf(keys.values()), bestOf(other.values()));
  }

  /// Whether every row with such keys sorts strictly after the cut-off. A tie can still win.
  public boolean cannotWin(Interval keys, Expr.Literal cutoff) {
    return compare(bestOf(keys), bestOf(Intervals.point(cutoff))) > 0;
  }

  /// Whether no row with such keys sorts before the cut-off.
  public boolean cannotBetter(Interval keys, Expr.Literal cutoff) {
    Rank best = bestOf(keys);
    int comparison = compare(best, bestOf(Intervals.point(cutoff)));
    return comparison > 0 || (comparison == 0 && best.tier() == Tier.VALUE);
  }

  private Rank bestOf(Interval key) {
    if (key.mayBeNull() && nullsFirst) {
      return new Rank(Tier.LEADING_NULL, null);
    }
    if (key.mayBeNaN() && descending) {
      return new Rank(Tier.LEADING_NAN, null);
    }
    if (key.hasValues()) {
      Object end = descending ? key.high() : key.low();
      return new Rank(end == null ? Tier.UNBOUNDED : Tier.VALUE, end);
    }
    return new Rank(key.mayBeNaN() ? Tier.TRAILING_NAN : Tier.TRAILING_NULL, null);
  }

  private int compare(Rank a, Rank b) {
    if (a.value() == null || b.value() == null) {
      return a.tier().compareTo(b.tier());
    }
    return descending ? order.compare(b.value(), a.value()) : order.compare(a.value(), b.value());
  }
}
