package dev.isinglass.hooks.pair;

import dev.isinglass.expr.Expr;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A join's condition, restated over a few [Axis] values of each side. It holds wherever the
/// condition is true, and maybe elsewhere.
///
/// ```sql
/// geo_distance_km(a.lon, a.lat, b.lon, b.lat) < 25 AND a.t <= b.t + INTERVAL '1' HOUR
/// -- left axes:  a.lon, a.lat, a.t
/// -- right axes: b.lon, b.lat, b.t + INTERVAL '1' HOUR
/// -- one term, geo_distance_km(left 0, left 1, right 0, right 1) < 25; and left 2 <= right 2
/// ```
///
/// @param comparisons those between two axes of one type, which need no interval arithmetic
/// @param terms the other conjuncts. Left axis `i` is column `i`, right axis `i` is column
///     [#MOST_AXES] `+ i`, and column [#UNKNOWN] may be anything
/// @param distance what a nearest search orders by, over the same columns
/// @param sources the conjuncts of the join that read both sides and have bounds
public record PairCondition(
    List<Axis> left,
    List<Axis> right,
    List<Comparison> comparisons,
    List<Expr> terms,
    @Nullable Expr distance,
    List<Expr> sources) {

  /// For each side.
  public static final int MOST_AXES = 16;

  public static final int UNKNOWN = 2 * MOST_AXES;

  /// A left axis is at most, or else at least, a right one.
  public record Comparison(int left, int right, boolean leftAtMost) {}

  /// Restates those of the conjuncts that have bounds.
  ///
  /// @param leftColumns the columns of the left side; all others are the right side's
  /// @param keyed whether the join also has equal keys, whose number becomes an axis
  public static PairCondition of(
      List<Expr> conjuncts, @Nullable Expr distance, BitSet leftColumns, boolean keyed) {
    return new Restatement(leftColumns).of(conjuncts, distance, keyed);
  }

  /// Whether an index over the columns of one side can rule out pairs by this conjunct.
  public static boolean hasBounds(Expr conjunct, BitSet leftColumns) {
    return !of(List.of(conjunct), null, leftColumns, false).sources().isEmpty();
  }

  /// Why a conjunct that reads both sides has no bounds.
  public static String obstacle(Expr conjunct, BitSet leftColumns) {
    return new Restatement(leftColumns).obstacle(conjunct);
  }

  /// The expressions among the left axes, in order.
  public List<Expr> leftValues() {
    return left.stream()
        .flatMap(axis -> axis instanceof Axis.Value(Expr expr) ? Stream.of(expr) : Stream.empty())
        .toList();
  }

  /// Whether bounds can tell near rows from far ones.
  public boolean boundsDistance() {
    return distance != null && Restatement.isKnown(distance);
  }
}
