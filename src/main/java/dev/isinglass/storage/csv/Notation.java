package dev.isinglass.storage.csv;

import dev.isinglass.column.Kind;

/// A way to read a cell.
enum Notation {
  TRUTH,
  /// 1,234.5
  DECIMAL_POINT,
  /// 1.234,5
  DECIMAL_COMMA,
  /// Dates and timestamps. All three read those with a month's name or a leading four-digit year.
  DAY_FIRST,
  MONTH_FIRST,
  YEAR_FIRST,
  CLOCK,
  TEXT;

  boolean isNumber() {
    return this == DECIMAL_POINT || this == DECIMAL_COMMA;
  }

  boolean isDate() {
    return this == DAY_FIRST || this == MONTH_FIRST || this == YEAR_FIRST;
  }

  boolean canGive(Kind kind) {
    return switch (this) {
      case TRUTH -> kind == Kind.BOOLEAN;
      case DECIMAL_POINT, DECIMAL_COMMA -> kind.isNumeric();
      case DAY_FIRST, MONTH_FIRST, YEAR_FIRST -> kind == Kind.DATE || kind.isTimestamp();
      case CLOCK -> kind == Kind.TIME;
      case TEXT -> kind == Kind.VARCHAR;
    };
  }
}
