package dev.isinglass.sql.algebra;

import dev.isinglass.expr.Expr.Variable;

/// The rows around the current one that a window function sees.
public record WindowFrame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /// One end of a frame.
  public sealed interface Bound {}

  /// The partition's first row as a start, its last as an end.
  public record Unbounded() implements Bound {}

  /// This many rows or peer groups after the current one: negative for PRECEDING.
  public record Offset(long distance) implements Bound {}

  /// In a RANGE frame: where the order key reaches the value that `column` has in the current row.
  public record Reaching(Variable column) implements Bound {}
}
