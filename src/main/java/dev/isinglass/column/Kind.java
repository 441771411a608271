package dev.isinglass.column;

/// The families of SQL types. Each constant says how a value is stored, then how it is boxed.
public enum Kind {
  /// The type of a bare NULL and of Null-typed file columns. It widens to any other.
  NULL,
  /// One byte, 0 or 1; `Boolean`.
  BOOLEAN,
  /// 32 bits, like the next two; `Long`, like every integer.
  TINYINT,
  SMALLINT,
  INTEGER,
  BIGINT,
  /// 32 bits; `Double`, widened exactly.
  REAL,
  DOUBLE,
  /// The unscaled value, in 64 bits up to 18 digits and else in 128; `BigDecimal`.
  DECIMAL,
  /// Days since 1970 in 32 bits; `LocalDate`.
  DATE,
  /// Nanoseconds since midnight; `LocalTime`.
  TIME,
  /// Microseconds (precision 6) or nanoseconds (precision 9) since 1970; `LocalDateTime`.
  TIMESTAMP,
  /// As `TIMESTAMP`, in UTC; `Instant`.
  TIMESTAMP_TZ,
  /// A length of time in microseconds (precision 6) or nanoseconds (precision 9); `Duration`.
  INTERVAL,
  /// Months in 32 bits; `Period`, with months only.
  INTERVAL_MONTHS,
  /// UTF-8; `String`.
  VARCHAR,
  /// `byte[]`.
  VARBINARY,
  /// As [Items] says, like the next two; a `List` of boxed elements.
  LIST,
  /// A `List` of entries, each a `List` of the boxed key and value.
  MAP,
  /// A `List` of the boxed fields, in order.
  STRUCT;

  public boolean isInteger() {
    return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isNumeric() {
    return isInteger() || isFloat() || this == DECIMAL;
  }

  public boolean isTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMP_TZ;
  }

  public boolean isNested() {
    return this == LIST || this == MAP || this == STRUCT;
  }
}
