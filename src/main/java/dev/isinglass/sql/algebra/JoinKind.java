package dev.isinglass.sql.algebra;

/// Which rows a [LogicalJoin] gives. A RIGHT JOIN is a LEFT one with its sides exchanged.
public enum JoinKind {
  INNER,
  LEFT,
  FULL,
  SEMI,
  ANTI,
  /// Each left row once, with a [LogicalJoin.Marker].
  MARK;

  public boolean givesRight() {
    return this == INNER || this == LEFT || this == FULL;
  }
}
