package dev.isinglass.expr;

/// The aggregates that the engine runs, with PostgreSQL's meanings. NULL arguments are skipped,
/// except by `ARRAY_AGG` and `FIRST`.
///
/// A window's call has no order and no filter. There, an aggregate that heeds an order may have one
/// more argument, the row's place: a [Builtin#SORT_KEY], or NULL for a row to be skipped.
public enum AggregateFunction {
  /// Rows in which no argument is NULL; every row if there is no argument.
  COUNT,
  /// Integers give BIGINT, floats DOUBLE, and `DECIMAL(p, s)` gives `DECIMAL(38, s)`.
  SUM,
  /// Always DOUBLE.
  AVG,
  MIN,
  MAX,
  BOOL_AND,
  BOOL_OR,
  BIT_AND,
  BIT_OR,
  BIT_XOR,
  ANY_VALUE,
  /// The value of the first row in the call's order; of rows that tie, the least.
  FIRST,
  /// The value of a scalar subquery, NULL included; a second row is an error.
  SINGLE_VALUE,
  /// From here to `REGR_SXY`: take and give DOUBLE.
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  CORR,
  REGR_SLOPE,
  REGR_INTERCEPT,
  REGR_R2,
  REGR_AVGX,
  REGR_AVGY,
  REGR_SXX,
  REGR_SYY,
  REGR_SXY,
  /// `(value, fraction)`, all DOUBLE; `median` is the fraction 0.5. The call's order, if it has
  /// one, is the value ascending or descending.
  PERCENTILE_CONT,
  /// As `PERCENTILE_CONT`, but of any ordered type.
  PERCENTILE_DISC,
  MODE,
  /// `(text, separator)`
  STRING_AGG,
  ARRAY_AGG
}
