package dev.isinglass.sql;

/// Bounds on a statement, checked before any planning. Going past one is a `LIMIT` error.
///
/// @param length characters of SQL text
/// @param nesting levels of parentheses, sub-queries and operators inside one another
/// @param joins joins in the statement, counting a WITH query as often as it is used
public record SqlLimits(int length, int nesting, int joins) {
  public static final SqlLimits DEFAULT = new SqlLimits(1_000_000, 200, 256);

  public SqlLimits {
    if (length < 1 || nesting < 1 || joins < 0) {
      throw new IllegalArgumentException("SQL limits must be positive");
    }
  }
}
