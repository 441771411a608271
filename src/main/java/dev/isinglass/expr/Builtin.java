package dev.isinglass.expr;

/// Every operator and scalar function that the engine runs; SQL can reach nothing else. Meanings
// are
/// PostgreSQL's unless noted, and a NULL argument gives NULL unless noted.
public enum Builtin {
  /// Two or more arguments, three-valued. An argument is evaluated only for the rows that the
  /// earlier ones left open, as in `OR`, `CASE` and `COALESCE`.
  AND,
  OR,
  NOT,

  /// The comparisons take two arguments of one type. Floats follow IEEE 754: with a NaN only
  /// `NOT_EQUAL` is true, and the zeros are equal.
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  /// Never NULL; equal as in GROUP BY, where NULL is one value and so is NaN.
  NOT_DISTINCT,
  /// `(value, item…)`: the items are literals of the value's type.
  IN,
  /// `(value, low, high)`, for a value that must be evaluated once; else it is two comparisons.
  BETWEEN,

  /// These four are never NULL.
  IS_NULL,
  IS_NOT_NULL,
  IS_TRUE,
  IS_FALSE,

  /// `(when, then, …, else)`
  CASE,
  COALESCE,
  NULLIF,
  /// These two ignore NULLs and order as ORDER BY does.
  GREATEST,
  LEAST,

  /// To the call's type.
  CAST,
  /// NULL where `CAST` would fail.
  TRY_CAST,

  /// `(predicate)`: a conjunct that a hook derived, and that holds for every row that the filter it
  /// was derived from keeps. It serves pruning; dropping it never changes an answer.
  IMPLIED,

  /// Integers and floats: both arguments have the result's type. Decimals keep their own precision
  /// and scale. `ADD` and `SUBTRACT` also take dates, timestamps and intervals.
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MODULO,
  NEGATE,

  ABS,
  SIGN,
  FLOOR,
  CEIL,
  /// `(x [, digits])`, like `TRUNC`.
  ROUND,
  TRUNC,
  SQRT,
  POWER,
  EXP,
  LN,
  SIN,
  COS,
  /// Volatile.
  RANDOM,

  /// `(text, pattern [, escape])`, like `ILIKE`.
  LIKE,
  ILIKE,
  /// `||`
  CONCATENATE,
  /// `(text, from [, length])`
  SUBSTRING,
  /// `(text, sought)`
  STRPOS,
  /// `(text [, characters])`, like the next two.
  BTRIM,
  LTRIM,
  RTRIM,
  UPPER,
  LOWER,
  LENGTH,

  /// `(field, value)`: the field is a lower-case text literal.
  EXTRACT,
  /// `(unit, value)`: the unit is a lower-case text literal.
  DATE_TRUNC,
  /// `(stride, value [, origin])`
  DATE_BIN,

  /// `(struct, position)`: the position is an integer literal, from 0.
  FIELD,
  /// `(list, position from 1)` or `(map, key)`
  ITEM,
  MAKE_LIST,
  MAKE_STRUCT
}
