package dev.isinglass.expr;

/// Every operator and scalar function that the engine runs; SQL can reach nothing else. Meanings
/// are PostgreSQL's unless noted, and a NULL argument gives NULL unless noted. [Signatures] has
/// the names, parameters and types.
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

  /// To the call's type, as [Casts#convert] does.
  CAST,
  /// NULL where `CAST` would fail.
  TRY_CAST,

  /// `(predicate)`: a conjunct that a hook derived, and that holds for every row that the filter it
  /// was derived from keeps. It serves pruning; dropping it never changes an answer.
  IMPLIED,

  /// Integers and floats: both arguments have the result's type. Decimals keep their own precision
  /// and scale; a product or quotient with more decimals than the result's is rounded half away
  /// from zero. `ADD` and `SUBTRACT` also take dates, timestamps and intervals.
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
  /// `(x [, digits])`, like `TRUNC`. Halves go away from zero, but to even for a float without
  /// `digits`. A float with `digits` is scaled by a power of ten, rounded and scaled back.
  ROUND,
  TRUNC,
  /// From here to `PI`: DOUBLE, by `java.lang.Math`. An argument outside the domain is an error;
  /// a NaN gives NaN, and an overflow an infinity.
  SQRT,
  POWER,
  EXP,
  LN,
  SIN,
  COS,
  TAN,
  COT,
  ASIN,
  ACOS,
  ATAN,
  ATAN2,
  SINH,
  COSH,
  TANH,
  ASINH,
  ACOSH,
  ATANH,
  SIND,
  COSD,
  TAND,
  ASIND,
  ACOSD,
  ATAND,
  ATAN2D,
  CBRT,
  /// `([base,] x)`: the base is 10 unless given.
  LOG,
  LOG10,
  LOG2,
  DEGREES,
  RADIANS,
  PI,
  DIV,
  GCD,
  LCM,
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  /// `(integer, bits)`, like the next: bits that leave the type are lost.
  SHIFT_LEFT,
  SHIFT_RIGHT,
  WIDTH_BUCKET,
  IS_NAN,
  IS_FINITE,
  IS_INFINITE,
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
  OCTET_LENGTH,
  /// These two skip NULL values.
  CONCAT,
  CONCAT_WS,
  /// `(format, value…)`: a NULL value is empty.
  FORMAT,
  LEFT,
  RIGHT,
  LPAD,
  RPAD,
  REPLACE,
  /// `(text, replacement, from [, length])`
  OVERLAY,
  TRANSLATE,
  SPLIT_PART,
  STARTS_WITH,
  ENDS_WITH,
  CONTAINS,
  REVERSE,
  REPEAT,
  INITCAP,
  CHR,
  ASCII,
  TO_HEX,
  MD5,
  SHA256,
  ENCODE,
  DECODE,
  STRING_TO_ARRAY,

  /// `(text, pattern [, escape])`
  SIMILAR_TO,
  /// `(text, pattern [, flags])`: `~`, and `~*` with the flag `i`. Patterns are RE2's.
  REGEXP_LIKE,
  REGEXP_REPLACE,
  REGEXP_MATCH,
  REGEXP_SUBSTR,
  REGEXP_COUNT,
  REGEXP_SPLIT_TO_ARRAY,

  /// `(field, value)`: the field is a lower-case text literal.
  EXTRACT,
  /// `(unit, value)`: the unit is a lower-case text literal.
  DATE_TRUNC,
  /// `(stride, value [, origin])`
  DATE_BIN,
  /// `(zone, value)`: `value AT TIME ZONE zone`
  AT_TIME_ZONE,
  /// `(field, later, earlier)`: `EXTRACT(field FROM age(later, earlier))`
  AGE_PART,
  MAKE_DATE,
  MAKE_TIME,
  MAKE_TIMESTAMP,
  TO_CHAR,
  TO_DATE,
  TO_TIMESTAMP,

  /// `(struct, position)`: the position is an integer literal, from 0.
  FIELD,
  /// `(list, position from 1)` or `(map, key)`
  ITEM,
  /// `(list, first, last)`: positions from 1, which may lie outside the list.
  SLICE,
  MAKE_LIST,
  MAKE_STRUCT,
  /// `(first, last [, step])`: the list of the rows that SQL makes of it.
  GENERATE_SERIES,
  CARDINALITY,
  ARRAY_LENGTH,
  ARRAY_POSITION,
  ARRAY_CONTAINS,
  /// `@>` and `&&`, in which a NULL element matches nothing.
  ARRAY_HAS_ALL,
  ARRAY_HAS_ANY,
  ARRAY_REMOVE,
  ARRAY_SORT,
  ARRAY_TO_STRING,
  MAP_KEYS,
  MAP_VALUES,
  /// `(value, descending, nulls first, …)`: a binary string, never NULL, that ascends as rows in
  /// that order do. It stands in where a sort or a window cannot take the keys themselves.
  SORT_KEY;

  /// Whether this is one of the six from `EQUAL` to `GREATER_OR_EQUAL`.
  public boolean isComparison() {
    return compareTo(EQUAL) >= 0 && compareTo(GREATER_OR_EQUAL) <= 0;
  }

  /// The comparison that says the same with its arguments swapped.
  public Builtin mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> this;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }
}
