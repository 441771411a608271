package dev.isinglass.sql;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;

/// Bounds on a statement, checked before any planning. Going past one is a `LIMIT` error.
///
/// @param length characters of SQL text
/// @param nesting levels of parentheses, brackets and CASE inside one another
/// @param joins joins and sub-queries in expressions, counting a WITH query as often as it is used
public record SqlLimits(int length, int nesting, int joins) {
  public static final SqlLimits DEFAULT = new SqlLimits(1_000_000, 200, 256);

  public SqlLimits {
    if (length < 1 || nesting < 1 || joins < 0) {
      throw new IllegalArgumentException("SQL limits must be positive");
    }
  }

  public void checkLength(String sql) {
    if (sql.length() > length) {
      throw new IsinglassException(
          ErrorCode.LIMIT, "The SQL has " + sql.length() + " characters; the limit is " + length);
    }
  }
}
