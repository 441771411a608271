package dev.isinglass.plan.physical;

import dev.isinglass.expr.Expr;

/// Says that what stands above a join wants only each left row's first matches by some distance.
/// The join may give more.
///
/// @param distance of a type that is ordered and fits in 64 bits
/// @param withTies whether matches as near as the last are wanted too; if not, the earlier right
///     row comes first
public record Nearest(
    Expr distance, boolean descending, boolean nullsFirst, int count, boolean withTies) {
  /// The search keeps this many matches for each of a batch's rows.
  public static final int LARGEST_COUNT = 1000;

  public Nearest {
    if (count < 1 || count > LARGEST_COUNT) {
      throw new IllegalArgumentException("A nearest search cannot find " + count + " rows");
    }
  }
}
