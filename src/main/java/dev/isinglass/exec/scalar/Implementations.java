package dev.isinglass.exec.scalar;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;

/// Finds the implementation of a function whose arguments are all evaluated.
final class Implementations {
  private Implementations() {}

  static Implementation of(Expr.Call call) {
    return switch (call.function()) {
      case AND,
          OR,
          NOT_DISTINCT,
          IN,
          BETWEEN,
          IS_NULL,
          IS_NOT_NULL,
          IS_TRUE,
          IS_FALSE,
          CASE,
          COALESCE,
          NULLIF,
          GREATEST,
          LEAST,
          IMPLIED ->
          throw Errors.unexpected(call);
      case NOT -> Implementation.fast(Kernel.unary(Comparisons::not));
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          Implementation.fast(Comparisons.of(call));
      case CAST, TRY_CAST -> CastKernels.of(call);
      case ADD,
          SUBTRACT,
          MULTIPLY,
          DIVIDE,
          MODULO,
          NEGATE,
          ABS,
          SIGN,
          FLOOR,
          CEIL,
          ROUND,
          TRUNC,
          DIV,
          GCD,
          LCM,
          BITWISE_AND,
          BITWISE_OR,
          BITWISE_XOR ->
          Arithmetic.of(call);
      case SQRT,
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
          LOG,
          LOG10,
          LOG2,
          DEGREES,
          RADIANS,
          PI,
          WIDTH_BUCKET,
          IS_NAN,
          IS_FINITE,
          IS_INFINITE,
          RANDOM ->
          MathFunctions.of(call);
      case SHIFT_LEFT, SHIFT_RIGHT ->
          Implementation.boxed(args -> shift(call, args.integer(0), args.integer(1)));
      case FORMAT -> Implementation.seeingNullsFrom(1, TextFormat::write);
      case SORT_KEY -> Implementation.seeingNullsFrom(0, args -> OrderedBytes.key(call, args));
      case GENERATE_SERIES -> Implementation.boxed(Series::of);
      case LIKE, ILIKE, STRPOS, STARTS_WITH, ENDS_WITH, CONTAINS ->
          Implementation.fast(new Searches(call));
      case CONCATENATE ->
          call.type().kind() == Kind.LIST
              ? NestedFunctions.of(call)
              : Implementation.fast(TextKernels::concatenate);
      case SUBSTRING,
          BTRIM,
          LTRIM,
          RTRIM,
          UPPER,
          LOWER,
          LENGTH,
          OCTET_LENGTH,
          CONCAT,
          CONCAT_WS,
          LEFT,
          RIGHT,
          LPAD,
          RPAD,
          REPLACE,
          OVERLAY,
          TRANSLATE,
          SPLIT_PART,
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
          STRING_TO_ARRAY ->
          TextFunctions.of(call);
      case SIMILAR_TO,
          REGEXP_LIKE,
          REGEXP_REPLACE,
          REGEXP_MATCH,
          REGEXP_SUBSTR,
          REGEXP_COUNT,
          REGEXP_SPLIT_TO_ARRAY ->
          Implementation.boxed(RegexFunctions.of(call));
      case EXTRACT -> Implementation.fast(TimeFields.extract(call));
      case DATE_TRUNC -> Implementation.fast(TimeFields.truncate(call));
      case DATE_BIN -> TimeFields.bin(call.type());
      case AT_TIME_ZONE,
          AGE_PART,
          MAKE_DATE,
          MAKE_TIME,
          MAKE_TIMESTAMP,
          TO_CHAR,
          TO_DATE,
          TO_TIMESTAMP ->
          Implementation.boxed(TimeFunctions.of(call));
      case FIELD,
          ITEM,
          MAKE_LIST,
          MAKE_STRUCT,
          CARDINALITY,
          ARRAY_LENGTH,
          ARRAY_POSITION,
          ARRAY_CONTAINS,
          ARRAY_TO_STRING,
          SLICE,
          ARRAY_HAS_ALL,
          ARRAY_HAS_ANY,
          ARRAY_REMOVE,
          ARRAY_SORT,
          MAP_KEYS,
          MAP_VALUES ->
          NestedFunctions.of(call);
    };
  }

  private static long shift(Expr.Call call, long value, long bits) {
    boolean narrow = call.type().kind() == Kind.INTEGER;
    if (bits < 0 || bits >= (narrow ? Integer.SIZE : Long.SIZE)) {
      throw Errors.arithmetic(
          "Cannot shift a value of type " + call.type() + " by " + bits + " bits");
    }
    long shifted = call.function() == Builtin.SHIFT_LEFT ? value << bits : value >> bits;
    return narrow ? (int) shifted : shifted;
  }
}
